// Package sandbox runs Keelson on a real control plane made of local processes: etcd,
// kube-apiserver, kube-controller-manager and the operators. It needs neither root nor a
// container engine. There is no kubelet, so pods never run.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Namespace is where the operators run and the HyperConverged belongs.
const Namespace = "kubevirt-hyperconverged"

// Options say what a sandbox is made of.
type Options struct {
	// Root is the repository, which holds the manifests and bin/. See [FindRoot].
	Root string
	// Binaries is the folder with the control plane's programs. See [Binaries].
	Binaries string
	// LogDir is an existing folder for the logs of all processes and the audit log. Stop keeps it.
	LogDir string
	// Install lists the operators whose CRDs, RBAC and webhooks to apply. It starts none of them.
	Install []Operator
	// NoWebhooks leaves their admission webhooks unregistered and unserved.
	NoWebhooks bool
	// ExternalNames lets the API server call a webhook behind a Service of the type ExternalName.
	// It would dial the cluster IP of any other, so no webhook may be behind one.
	ExternalNames bool
	// Thrifty makes the control plane use less CPU and answer more slowly, for many sandboxes on one machine.
	Thrifty bool
}

// Sandbox is a running control plane and the operators that were started on it.
type Sandbox struct {
	// Config reaches the API server as its administrator.
	Config *rest.Config
	// Kubeconfig is the path of a file that does the same.
	Kubeconfig string
	// Audit tells who asked the API server for what.
	Audit *AuditLog

	opts      Options
	stateDir  string // credentials and etcd's data
	admin     *http.Client
	client    client.Client
	ports     portSet
	apiServer atomic.Pointer[Process]

	mu        sync.Mutex
	stopped   bool
	processes []*Process
	started   map[Operator]int // numbers the replicas
	webhooks  map[Operator]*webhookPort
}

// Start brings up a control plane and installs the manifests. The context bounds only the
// start: the sandbox runs until [Sandbox.Stop]. After an error nothing is left running.
func Start(ctx context.Context, opts Options) (*Sandbox, error) {
	stateDir, err := os.MkdirTemp("", "keelson-sandbox-")
	if err != nil {
		return nil, err
	}
	s := &Sandbox{opts: opts, stateDir: stateDir, started: map[Operator]int{}, webhooks: map[Operator]*webhookPort{}}
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Sandbox) start(ctx context.Context) error {
	etcdURL, err := s.startEtcd(ctx)
	if err != nil {
		return err
	}
	if err := s.startAPIServer(ctx, etcdURL); err != nil {
		return err
	}
	if err := s.install(ctx); err != nil {
		return err
	}
	// Last, because the garbage collector looks for new kinds only every 30 seconds.
	return s.startControllerManager(ctx)
}

// Stop ends every process and removes everything but the logs. It may be called again.
func (s *Sandbox) Stop() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stopped = true
	// The state is thrown away, so a graceful end would only cost time.
	for _, p := range slices.Backward(s.processes) {
		p.Kill()
	}
	s.ports.release()
	return os.RemoveAll(s.stateDir)
}

// Err reports every process that has exited without being asked to.
func (s *Sandbox) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, p := range s.processes {
		errs = append(errs, p.Err())
	}
	return errors.Join(errs...)
}

// launch starts a process that Stop will end.
func (s *Sandbox) launch(cmd command) (*Process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return nil, fmt.Errorf("start %s: the sandbox has stopped", cmd.name)
	}
	cmd.logPath = filepath.Join(s.opts.LogDir, cmd.name+".log")
	p, err := cmd.start()
	if err != nil {
		return nil, err
	}
	s.processes = append(s.processes, p)
	return p, nil
}

func (s *Sandbox) statePath(name string) string {
	return filepath.Join(s.stateDir, name)
}
