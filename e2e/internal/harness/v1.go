package harness

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "keelson.dev/hco/api/v1"
)

// Conversion stands in for the Service through which the API server asks hco-operator to convert.
// Like the real one, it passes a connection to the newest replica that listens, whether that is ready or not.
type Conversion struct {
	s Sandbox

	mu         sync.Mutex
	replicas   []string
	open       []net.Conn
	cut, hangs bool
}

// Conversion takes the Service over, and gives hco-operator a conversion port from its next start on.
// The cluster must be [Converting].
func (s Sandbox) Conversion() *Conversion {
	t := s.c.t
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the Service has a fixed port, so each test needs a loopback address of its own")
	}
	service := v1.Conversion(OperatorNamespace).Webhook.ClientConfig.Service
	ip := fmt.Sprintf("127.%d.%d.%d", 1+rand.IntN(254), 1+rand.IntN(254), 1+rand.IntN(254))
	listener, err := net.Listen("tcp", fmt.Sprintf("%s:%d", ip, *service.Port))
	require.NoError(t, err)
	context.AfterFunc(s.c.ctx, func() { listener.Close() }) // The judges that run after the test still need it.
	s.c.Patch(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: service.Namespace, Name: service.Name}},
		`{spec: {type: ExternalName, externalName: `+ip+`, clusterIP: null, clusterIPs: null}}`)

	c := &Conversion{s: s}
	c.NextPort()
	go c.serve(listener)
	return c
}

// NextPort makes room for one more replica, and returns the address at which that will convert.
func (c *Conversion) NextPort() string {
	address := c.s.ReserveAddress()
	_, port, _ := net.SplitHostPort(address)
	c.s.c.deployments[HCO].apply([]Setting{Args("--conversion-port=" + port)})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.replicas = append(c.replicas, address)
	return address
}

// Cut acts as a firewall between the API server and the operator does, or stops that.
func (c *Conversion) Cut(cut bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.cut, c.hangs = cut, false
	c.closeAll()
}

// Hang accepts connections and never answers, as the address of a pod that has been replaced does. Cut(false) ends that,
// but for the requests that hang already.
func (c *Conversion) Hang() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hangs = true
	c.closeAll()
}

func (c *Conversion) isHanging() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.hangs
}

func (c *Conversion) closeAll() {
	for _, connection := range c.open {
		connection.Close()
	}
	c.open = nil
}

func (c *Conversion) serve(listener net.Listener) {
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from) // It ends with either side.
		to.Close()
	}
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		if c.isHanging() {
			context.AfterFunc(c.s.c.ctx, func() { client.Close() })
		} else if replica := c.dial(); replica == nil {
			client.Close()
		} else {
			go pipe(client, replica)
			go pipe(replica, client)
		}
	}
}

func (c *Conversion) dial() net.Conn {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, address := range slices.Backward(c.replicas) {
		if c.cut {
			break
		}
		if connection, err := net.Dial("tcp", address); err == nil {
			c.open = append(c.open, connection)
			return connection
		}
	}
	return nil
}

// ApplyCRD applies the HyperConverged's CRD from a base, such as hco/config/v1, as an installer would.
func (s Sandbox) ApplyCRD(base string) {
	s.c.t.Helper()
	_, err := s.c.history() // A changed CRD ends its watches.
	require.NoError(s.c.t, err)
	out := s.Shell("kubectl apply --server-side --force-conflicts --field-manager=installer -f " + filepath.Join(s.c.root, base, "crd"))
	require.Zero(s.c.t, out.Status, out.Stderr)
}

// Shell runs commands as an administrator would paste them, with the plugin and a kubectl that has not seen the cluster before.
func (s Sandbox) Shell(commands string) Output {
	s.c.t.Helper()
	binaries, err := sandboxBinaries()
	require.NoError(s.c.t, err)
	cmd := exec.CommandContext(s.c.ctx, "sh", "-ec", commands)
	cmd.Env = []string{"KUBECONFIG=" + s.c.Kubeconfig(), "HOME=" + s.c.t.TempDir(), "PATH=" + strings.Join([]string{binaries, filepath.Join(s.c.root, "bin"), "/usr/bin", "/bin"}, ":")}
	return s.c.run(cmd, "")
}
