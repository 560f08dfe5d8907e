package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// testOptions describe a sandbox that installs the manifests in testdata.
func testOptions(t *testing.T) Options {
	t.Helper()
	log.SetLogger(logr.Discard()) // Without a logger, controller-runtime prints a stack trace.
	binaries := os.Getenv("KUBEBUILDER_ASSETS")
	if binaries == "" {
		t.Skip("needs a control plane in $KUBEBUILDER_ASSETS: run 'make test-unit'")
	}
	return Options{Root: "testdata", Binaries: binaries, LogDir: t.TempDir(), Install: []Operator{CDI}, NoWebhooks: true}
}

// The subtests share a sandbox, because starting one takes seconds.
func TestSandbox(t *testing.T) {
	s, err := Start(t.Context(), testOptions(t))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Stop()) })

	t.Run("an operator has its own RBAC and name", func(t *testing.T) {
		kubeconfig, err := s.signIn(t.Context(), CDI, "replica")
		require.NoError(t, err)
		config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
		require.NoError(t, err)
		operator, err := client.New(config, client.Options{Mapper: s.client.RESTMapper()})
		require.NoError(t, err)
		mark, err := s.Audit.Mark(t.Context())
		require.NoError(t, err)

		require.NoError(t, operator.List(t.Context(), &corev1.ConfigMapList{}))
		require.Error(t, operator.List(t.Context(), &corev1.SecretList{}))

		entries, err := s.Audit.Since(t.Context(), mark)
		require.NoError(t, err)
		denied := map[string]bool{}
		for _, e := range entries {
			if e.Operator == CDI && e.Replica == "replica" {
				denied[e.Resource] = e.Denied
			}
		}
		assert.Equal(t, map[string]bool{"configmaps": false, "secrets": true}, denied)
	})

	t.Run("leftovers are found in any kind", func(t *testing.T) {
		create(t, s, "testdata/leftovers/objects.yaml")

		leftovers, err := Leftovers(t.Context(), s.Config)

		require.NoError(t, err)
		assert.Equal(t, "[cdis.cdi.kubevirt.io cdi (finalizers: example.com/hold) "+
			"configmaps kubevirt-os-images/owned secrets default/imported]", fmt.Sprint(leftovers))
	})

	t.Run("the API server pauses and restarts", func(t *testing.T) {
		list := func(ctx context.Context) error { return s.client.List(ctx, &corev1.NamespaceList{}) }

		require.NoError(t, s.PauseAPIServer())
		require.Eventually(t, func() bool {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			return errors.Is(list(ctx), context.DeadlineExceeded)
		}, time.Minute, pollInterval)
		require.NoError(t, s.ResumeAPIServer())
		require.NoError(t, list(t.Context()))

		require.NoError(t, s.RestartAPIServer(t.Context()))
		require.NoError(t, list(t.Context()))
		_, err := s.Audit.Mark(t.Context())
		require.NoError(t, err)
		assert.NoError(t, s.Err())
	})

	t.Run("a restore takes the data and the revision back", func(t *testing.T) {
		newConfigMap := func(name string) *corev1.ConfigMap {
			return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: name}}
		}
		backup, later := t.TempDir(), newConfigMap("later")
		require.NoError(t, s.client.Create(t.Context(), newConfigMap("earlier")))
		require.NoError(t, s.BackUpEtcd(backup))
		require.NoError(t, s.client.Create(t.Context(), later))
		for i := range 50 { // The restart makes a few revisions too.
			later.Data = map[string]string{"edit": fmt.Sprint(i)}
			require.NoError(t, s.client.Update(t.Context(), later))
		}

		require.NoError(t, s.RestoreEtcd(t.Context(), backup))

		var restored corev1.ConfigMapList
		require.NoError(t, s.client.List(t.Context(), &restored, client.InNamespace(Namespace)))
		require.Len(t, restored.Items, 1)
		assert.Equal(t, "earlier", restored.Items[0].Name)
		order, err := resourceversion.CompareResourceVersion(restored.ResourceVersion, later.ResourceVersion)
		require.NoError(t, err)
		assert.Negative(t, order)
		assert.NoError(t, s.Err())
	})

	t.Run("an operator that dies is reported, and saw none of our environment", func(t *testing.T) {
		t.Setenv("KUBECONFIG", "leaked")
		binary := filepath.Join(t.TempDir(), "operator")
		writeScript(t, binary, `echo "kubeconfig=$KUBECONFIG extra=$EXTRA"; exit 3`)

		_, err := s.StartOperator(t.Context(), CDI, ReplicaOptions{Binary: binary, Env: []string{"EXTRA=given"}})

		require.ErrorContains(t, err, "kubeconfig= extra=given")
		assert.ErrorContains(t, s.Err(), "cdi-operator-1 exited (exit status 3)")
	})

	t.Run("Stop leaves only the logs", func(t *testing.T) {
		require.NoError(t, s.Stop())
		for _, p := range slices.Concat(s.plane.processes, s.group.processes) {
			assert.ErrorIs(t, syscall.Kill(p.PID(), 0), syscall.ESRCH, p.Name())
			assert.FileExists(t, p.LogPath())
		}
		assert.NoDirExists(t, s.plane.stateDir)
	})
}

func TestReadyGivesTheReason(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "stack: SSP is silent", http.StatusServiceUnavailable)
	}))
	defer server.Close()

	replica := &Replica{probeURL: server.URL}

	assert.ErrorContains(t, replica.Ready(t.Context()), "stack: SSP is silent")
}
