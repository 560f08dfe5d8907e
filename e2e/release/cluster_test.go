package release

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/tools/sandbox"
)

// cluster is a control plane that knows nothing of the repository.
type cluster struct {
	t        *testing.T
	sandbox  *sandbox.Sandbox
	binaries string
	workDir  string
}

func startBareCluster(t *testing.T, root, workDir string) *cluster {
	t.Helper()
	log.SetLogger(logr.Discard()) // without a logger, controller-runtime prints a stack trace

	binaries, err := sandbox.Binaries(t.Context(), root, os.Stderr)
	require.NoError(t, err)
	s, err := sandbox.Start(t.Context(), sandbox.Options{Binaries: binaries, LogDir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Stop()) })

	c := &cluster{t: t, sandbox: s, binaries: binaries, workDir: workDir}
	// The sandbox makes this, but the release has to.
	c.kubectl("delete", "namespace", sandbox.Namespace, "--timeout=1m")
	return c
}

func (c *cluster) kubectl(args ...string) string {
	c.t.Helper()
	return run(c.t, c.workDir, filepath.Join(c.binaries, "kubectl"), append([]string{
		"--kubeconfig=" + c.sandbox.Kubeconfig,
		"--cache-dir=" + filepath.Join(c.workDir, "cache"),
		"--namespace=" + sandbox.Namespace,
	}, args...)...)
}

// runDeployment stands in for the kubelet: it starts the operator as its Deployment says.
func (c *cluster) runDeployment(op sandbox.Operator, programs string) {
	c.t.Helper()
	var deployment appsv1.Deployment
	require.NoError(c.t, json.Unmarshal([]byte(c.kubectl("get", "deployment", op.Name(), "-o=json")), &deployment))
	container := deployment.Spec.Template.Spec.Containers[0]

	options := sandbox.ReplicaOptions{Binary: filepath.Join(programs, op.Name()), Args: container.Args}
	for _, env := range container.Env {
		if env.ValueFrom == nil {
			options.Env = append(options.Env, env.Name+"="+env.Value)
		}
	}
	replica, err := c.sandbox.StartOperator(c.t.Context(), op, options)
	require.NoError(c.t, err)
	c.t.Cleanup(func() {
		if c.t.Failed() {
			c.t.Logf("%s:\n%s", replica.Name(), replica.LogTail(20))
		}
	})
}
