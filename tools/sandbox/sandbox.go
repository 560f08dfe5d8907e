// Package sandbox runs Keelson on a real control plane made of local processes: etcd,
// kube-apiserver, kube-controller-manager and the operators. It needs neither root nor a
// container engine. There is no kubelet, so pods never run.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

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
	// Thrifty saves CPU at the cost of memory and of slower answers, for many sandboxes on one machine.
	Thrifty bool
}

func (o Options) planeOptions() planeOptions {
	return planeOptions{binaries: o.Binaries, externalNames: o.ExternalNames, thrifty: o.Thrifty}
}

// Sandbox is a running control plane and the operators that were started on it.
type Sandbox struct {
	// Config reaches the API server as its administrator.
	Config *rest.Config
	// Kubeconfig is the path of a file that does the same.
	Kubeconfig string
	// Audit tells who asked the API server for what.
	Audit *AuditLog

	opts   Options
	plane  *controlPlane
	pool   *Pool // nil if the control plane is this sandbox's alone
	client client.Client
	// group is kube-controller-manager and the operators.
	group             group
	controllerManager *Process
	stop              func() error

	mu       sync.Mutex
	started  map[Operator]int // numbers the replicas
	webhooks map[Operator]*webhookPort
}

// Start brings up a control plane and installs the manifests. The context bounds only the
// start: the sandbox runs until [Sandbox.Stop]. After an error nothing is left running.
func Start(ctx context.Context, opts Options) (*Sandbox, error) {
	plane, err := startControlPlane(ctx, opts.planeOptions(), opts.LogDir)
	if err != nil {
		return nil, err
	}
	return startOn(ctx, plane, nil, opts)
}

func startOn(ctx context.Context, plane *controlPlane, pool *Pool, opts Options) (*Sandbox, error) {
	s := &Sandbox{
		Config: rest.CopyConfig(plane.config), Kubeconfig: plane.path(adminKubeconfig), Audit: plane.openAuditLog(),
		opts: opts, plane: plane, pool: pool, group: group{logDir: opts.LogDir},
		started: map[Operator]int{}, webhooks: map[Operator]*webhookPort{},
	}
	s.stop = sync.OnceValue(s.release)
	if err := s.start(ctx); err != nil {
		plane.disturbed.Store(true)
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

func (s *Sandbox) start(ctx context.Context) (err error) {
	// A client remembers which kinds it has seen, so each sandbox has its own.
	if s.client, err = s.plane.newClient(); err != nil {
		return err
	}
	if err := s.reserveWebhookPorts(); err != nil {
		return err
	}
	if s.pool == nil {
		err = s.install(ctx)
	} else {
		err = s.reinstall(ctx)
	}
	if err != nil {
		return err
	}
	// Last, because the garbage collector looks for new kinds only every 30 seconds.
	return s.startControllerManager(ctx)
}

// reinstall brings a pooled control plane to where it was just after its first install of the same manifests.
func (s *Sandbox) reinstall(ctx context.Context) (err error) {
	manifests := fmt.Sprint(s.opts.Root, s.opts.Install, s.opts.NoWebhooks)
	if installed, known := s.plane.installs[manifests]; known {
		return cmp.Or(s.plane.reset(ctx, installed), s.plane.clearLogs())
	}
	if len(s.plane.installs) == 0 {
		s.plane.empty, err = s.plane.checkpoint(ctx)
	} else {
		err = s.plane.reset(ctx, s.plane.empty)
	}
	if err != nil {
		return err
	}
	if err := s.install(ctx); err != nil {
		return err
	}
	s.plane.installs[manifests], err = s.plane.checkpoint(ctx)
	return cmp.Or(err, s.plane.clearLogs())
}

// Stop ends every process and removes everything but the logs. It may be called again.
// Whatever else writes to a sandbox from a [Pool] must have ended, since another sandbox will have its API server.
func (s *Sandbox) Stop() error { return s.stop() }

func (s *Sandbox) release() error {
	s.group.kill()
	if s.pool == nil {
		return s.plane.stop()
	}
	reusable := s.plane.canBeReset()
	err := s.plane.copyLogs(s.opts.LogDir)
	s.Audit.moveTo(filepath.Join(s.opts.LogDir, auditLogFile))
	if err != nil || !reusable {
		return errors.Join(err, s.plane.stop())
	}
	s.pool.put(s.plane)
	return nil
}

// Err reports every process that has exited without being asked to.
func (s *Sandbox) Err() error { return errors.Join(s.plane.err(), s.group.err()) }
