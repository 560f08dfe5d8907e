// Package apitest gives a package's tests one real API server, and the means to see what is sent to it.
package apitest

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// patience bounds every wait. It is spent only when a test fails.
const patience = time.Minute

var (
	server *envtest.Environment

	// The server starts on first use, so that tests of pure functions run without one.
	start = sync.OnceValues(func() (*rest.Config, error) {
		if os.Getenv("KUBEBUILDER_ASSETS") == "" {
			return nil, errors.New("KUBEBUILDER_ASSETS is not set: run `make test-unit`, which provides the API server")
		}
		server = &envtest.Environment{UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * patience}
		server.ControlPlane.GetAPIServer().Configure().
			Set("advertise-address", "127.0.0.1").
			Set("endpoint-reconciler-type", "none") // Endpoints may not hold a loopback address.
		return server.Start()
	})
)

// Main runs a package's tests, and stops the server afterwards. Call it from TestMain.
func Main(m *testing.M) {
	log.SetLogger(logr.Discard())
	m.Run()
	if server != nil {
		if err := server.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, "stop the API server:", err)
		}
	}
}

// Config returns a new administrator's configuration.
func Config(t *testing.T) *rest.Config {
	t.Helper()
	config, err := start()
	require.NoError(t, err)
	return rest.CopyConfig(config)
}

// Client returns a client that reads from the server.
func Client(t *testing.T, config *rest.Config) client.Client {
	t.Helper()
	c, err := client.New(config, client.Options{})
	require.NoError(t, err)
	return c
}

// Manager returns a manager that listens on no port, and whose client reads from the server.
func Manager(t *testing.T, config *rest.Config) manager.Manager {
	t.Helper()
	mgr, err := manager.New(config, manager.Options{
		Metrics: metricsserver.Options{BindAddress: "0"},
		NewClient: func(config *rest.Config, options client.Options) (client.Client, error) {
			options.Cache = nil
			return client.New(config, options)
		},
	})
	require.NoError(t, err)
	return mgr
}

// Eventually waits until the condition holds.
func Eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, patience, 10*time.Millisecond, "waiting until "+what)
}

// Receive waits for the next value.
func Receive[T any](t *testing.T, values <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-values:
	case <-time.After(patience):
		require.FailNow(t, "nothing was received")
	}
	return value
}
