package sandbox

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

//go:embed audit-policy.yaml
var auditPolicy []byte

const (
	auditLogFile = "audit.log"
	etcdData     = "etcd"
)

// planeOptions are the options of a sandbox that cannot be changed while its control plane runs.
type planeOptions struct {
	binaries               string
	externalNames, thrifty bool
}

// controlPlane is an etcd and its API server, which can serve one sandbox after another.
type controlPlane struct {
	group
	opts      planeOptions
	stateDir  string // credentials and etcd's data
	store     store
	config    *rest.Config
	admin     *http.Client
	client    client.Client // for the built-in kinds
	etcd      *Process
	apiServer atomic.Pointer[Process]
	// disturbed is set once nobody can vouch for the API server's state.
	disturbed atomic.Bool

	// webhookAddresses outlast a sandbox, since its checkpoint holds them.
	webhookAddresses map[Operator]string
	// empty is from before the first install, and installs are from after each.
	empty    checkpoint
	installs map[string]checkpoint
}

// startControlPlane keeps the logs with its state, unless it is given a folder for them.
func startControlPlane(ctx context.Context, opts planeOptions, logDir string) (*controlPlane, error) {
	stateDir, err := os.MkdirTemp("", "keelson-sandbox-")
	if err != nil {
		return nil, err
	}
	c := &controlPlane{
		group: group{logDir: cmp.Or(logDir, stateDir)}, opts: opts, stateDir: stateDir,
		webhookAddresses: map[Operator]string{}, installs: map[string]checkpoint{},
	}
	err = c.startEtcd(ctx)
	if err == nil {
		err = c.startAPIServer(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, c.stop())
	}
	return c, nil
}

func (c *controlPlane) stop() error {
	c.kill()
	return os.RemoveAll(c.stateDir)
}

func (c *controlPlane) path(name string) string { return filepath.Join(c.stateDir, name) }

func (c *controlPlane) newClient() (client.Client, error) {
	return client.New(c.config, client.Options{HTTPClient: c.admin})
}

func (c *controlPlane) component(name string, args ...string) command {
	// Collecting garbage less often trades some memory for a cheaper start. Beyond this, touching new pages costs more than it saves.
	// The limit matters only to the largest benchmarks.
	tuning := []string{"GOGC=300", "GOMEMLIMIT=12GiB"}
	if c.opts.thrifty {
		// A single thread does not spin in search of work, and a stack that never shrinks need not grow again.
		tuning = append(tuning, "GOMAXPROCS=1", "GODEBUG=gcshrinkstackoff=1")
	}
	return command{name: name, path: filepath.Join(c.opts.binaries, name), args: args, env: cleanEnv(tuning...)}
}

func (c *controlPlane) startEtcd(ctx context.Context) error {
	clientAddr, err := c.ports.reserve()
	if err != nil {
		return err
	}
	peerAddr, err := c.ports.reserve()
	if err != nil {
		return err
	}
	url := "http://" + clientAddr
	c.store = store(url)
	return c.launchEtcd(ctx, c.component(etcd,
		"--data-dir="+c.path(etcdData),
		"--listen-client-urls="+url,
		"--advertise-client-urls="+url,
		"--listen-peer-urls=http://"+peerAddr,
		"--unsafe-no-fsync",
		// Even a lone member waits for an election before it serves. Shorter times would keep an idle one busy.
		"--heartbeat-interval=100",
		"--election-timeout=500",
		"--backend-batch-interval=2s",
		"--log-level=warn",
	))
}

func (c *controlPlane) launchEtcd(ctx context.Context, cmd command) (err error) {
	if c.etcd, err = c.launch(cmd); err != nil {
		return err
	}
	return c.etcd.waitUntil(ctx, answersOK(http.DefaultClient, string(c.store)+"/health"))
}

func (c *controlPlane) startAPIServer(ctx context.Context) error {
	addr, err := c.ports.reserve()
	if err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return err
	}
	if err := c.writeCredentials(addr); err != nil {
		return err
	}
	if c.admin, err = rest.HTTPClientFor(c.config); err != nil {
		return err
	}
	if c.client, err = c.newClient(); err != nil {
		return err
	}
	policyPath := c.path("audit-policy.yaml")
	if err := os.WriteFile(policyPath, auditPolicy, 0o600); err != nil {
		return err
	}
	// The API server appends to a log that exists, which clearLogs relies on.
	if err := os.WriteFile(c.auditLogPath(), nil, 0o600); err != nil {
		return err
	}

	return c.launchAPIServer(ctx, c.component(apiServer,
		"--etcd-servers="+string(c.store),
		"--bind-address="+host,
		"--secure-port="+port,
		"--advertise-address="+host,
		"--endpoint-reconciler-type=none", // Endpoints may not hold a loopback address
		"--service-cluster-ip-range=10.96.0.0/16",
		"--tls-cert-file="+c.path(certFile),
		"--tls-private-key-file="+c.path(keyFile),
		"--token-auth-file="+c.path(tokenFile),
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file="+c.path(keyFile),
		"--service-account-signing-key-file="+c.path(keyFile),
		"--authorization-mode=RBAC",
		// OpenShift has this on, and it asks more of an operator's RBAC.
		"--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
		// A webhook whose Service has no pods then fails at once, without dialling a cluster IP.
		fmt.Sprint("--enable-aggregator-routing=", !c.opts.externalNames),
		"--allow-privileged", // As in a real cluster. No pod runs here.
		"--enable-priority-and-fairness=false",
		"--profiling=false",
		"--etcd-count-metric-poll-period=0",
		"--audit-policy-file="+policyPath,
		"--audit-log-path="+c.auditLogPath(),
		"--audit-log-maxsize=1000000", // megabytes: never rotate under the reader
	))
}

func (c *controlPlane) launchAPIServer(ctx context.Context, cmd command) error {
	p, err := c.launch(cmd)
	if err != nil {
		return err
	}
	c.apiServer.Store(p)
	return p.waitUntil(ctx, answersOK(c.admin, c.config.Host+"/readyz"))
}
