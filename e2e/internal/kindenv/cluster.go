// Package kindenv is what the suite needs to run on kind: the cluster, which it drives through the
// kind and docker programs, and the releases to install there.
package kindenv

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// EnvVar, when set, tells the tests to run on the checkout's kind cluster instead of on sandboxes.
const EnvVar = "KEELSON_E2E_KIND"

// APIServerURL is where the API server reaches itself, inside the node.
const APIServerURL = "https://127.0.0.1:6443"

// Cluster is the one-node cluster of a checkout. It need not exist.
type Cluster struct {
	// Name differs between checkouts, so that none deletes another's cluster, or the user's.
	Name string

	stateDir string
}

// ClusterOf returns the cluster of the checkout at root.
func ClusterOf(root string) Cluster {
	sum := sha256.Sum256([]byte(root))
	return Cluster{Name: fmt.Sprintf("keelson-%x", sum[:4]), stateDir: filepath.Join(BuildDir(root), "cluster")}
}

// Kubeconfig is the path of the cluster's own kubeconfig. The user's is neither read nor written.
func (c Cluster) Kubeconfig() string { return filepath.Join(c.stateDir, "kubeconfig") }

// AuditLog is the path of the API server's audit log.
func (c Cluster) AuditLog() string { return filepath.Join(c.auditDir(), "audit.log") }

func (c Cluster) auditDir() string { return filepath.Join(c.stateDir, "audit") }

// RESTConfig reaches the API server as its administrator.
func (c Cluster) RESTConfig() (*rest.Config, error) {
	kubeconfig, err := clientcmd.LoadFromFile(c.Kubeconfig())
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*kubeconfig, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	return config, nil
}

// Exists tells whether the cluster is there, and can be reached.
func (c Cluster) Exists(ctx context.Context) (bool, error) {
	names, err := run(c.kind(ctx, "get", "clusters"))
	if err != nil {
		return false, err
	}
	_, err = os.Stat(c.Kubeconfig())
	return err == nil && slices.Contains(strings.Fields(names), c.Name), nil
}

// Create creates the cluster, from kind's default node image if nodeImage is empty.
func (c Cluster) Create(ctx context.Context, nodeImage string) error {
	config, err := c.writeConfig()
	if err != nil {
		return err
	}
	// A node that fails to start is retained for its logs.
	args := []string{"create", "cluster", "--config", config, "--retain", "--wait", "3m"}
	if nodeImage != "" {
		args = append(args, "--image", nodeImage)
	}
	if _, err := run(c.kind(ctx, args...)); err != nil {
		return err
	}
	return c.waitServicesRouted(ctx)
}

// waitServicesRouted waits for kube-proxy, which a Ready node does not imply. A pod that dials the
// API server before it has its rules hangs for 30 seconds, and then exits.
func (c Cluster) waitServicesRouted(ctx context.Context) error {
	err := wait.PollUntilContextTimeout(ctx, 500*time.Millisecond, 3*time.Minute, true, func(ctx context.Context) (bool, error) {
		rules, err := run(c.onNode(ctx, "iptables-save", "--table=nat"))
		return strings.Contains(rules, "default/kubernetes:https"), err
	})
	if err != nil {
		return fmt.Errorf("wait for kube-proxy: %w", err)
	}
	return nil
}

// Delete removes the cluster and its files, if there are any.
func (c Cluster) Delete(ctx context.Context) error {
	if err := os.MkdirAll(c.stateDir, 0o750); err != nil { // kind locks the kubeconfig with a file beside it
		return err
	}
	if _, err := run(c.kind(ctx, "delete", "cluster")); err != nil {
		return err
	}
	return os.RemoveAll(c.stateDir)
}

// LoadImage makes the images of an archive available to pods.
func (c Cluster) LoadImage(ctx context.Context, archive string) error {
	_, err := run(c.kind(ctx, "load", "image-archive", archive))
	return err
}

// Apply does what the install guide tells an administrator to do with a manifest.
func (c Cluster) Apply(ctx context.Context, manifest string) error {
	file, err := os.Open(manifest)
	if err != nil {
		return err
	}
	defer file.Close()
	return c.Kubectl(ctx, file, "apply", "--filename=-")
}

// Kubectl runs the node's kubectl, which matches the server and needs no installing. stdin may be nil.
func (c Cluster) Kubectl(ctx context.Context, stdin io.Reader, args ...string) error {
	cmd := c.onNode(ctx, append([]string{"kubectl", "--kubeconfig=/etc/kubernetes/admin.conf"}, args...)...)
	cmd.Stdin = stdin
	_, err := run(cmd)
	return err
}

// KillContainer sends SIGKILL to a container, given the ID in its pod's status.
// The API has no way to: even a forced deletion starts with SIGTERM.
func (c Cluster) KillContainer(ctx context.Context, id string) error {
	_, err := run(c.onNode(ctx, "ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=SIGKILL", strings.TrimPrefix(id, "containerd://")))
	return err
}

// ExportLogs saves the logs of the node and of its pods in dir. After an error, some may still be there.
func (c Cluster) ExportLogs(ctx context.Context, dir string) error {
	copyErr := os.CopyFS(filepath.Join(dir, "audit"), os.DirFS(c.auditDir()))
	_, err := run(c.kind(ctx, "export", "logs", dir))
	return errors.Join(copyErr, err)
}
