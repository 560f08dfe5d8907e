package sandbox

import (
	"context"
	_ "embed"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

//go:embed audit-policy.yaml
var auditPolicy []byte

// controllers are those of kube-controller-manager that make sense without nodes.
var controllers = []string{
	"garbage-collector-controller",
	"namespace-controller",
	"persistentvolumeclaim-protection-controller",
	"serviceaccount-controller",
	"validatingadmissionpolicy-status-controller",
}

func (s *Sandbox) component(name string, args ...string) command {
	// Collecting garbage less often trades some memory for a cheaper start. Beyond this, touching new pages costs more than it saves.
	tuning := []string{"GOGC=300"}
	if s.opts.Thrifty {
		// A single thread does not spin in search of work.
		tuning = append(tuning, "GOMAXPROCS=1")
	}
	return command{name: name, path: filepath.Join(s.opts.Binaries, name), args: args, env: cleanEnv(tuning...)}
}

func (s *Sandbox) startEtcd(ctx context.Context) (url string, err error) {
	clientAddr, err := s.ports.reserve()
	if err != nil {
		return "", err
	}
	peerAddr, err := s.ports.reserve()
	if err != nil {
		return "", err
	}
	url = "http://" + clientAddr
	p, err := s.launch(s.component(etcd,
		"--data-dir="+s.statePath("etcd"),
		"--listen-client-urls="+url,
		"--advertise-client-urls="+url,
		"--listen-peer-urls=http://"+peerAddr,
		"--unsafe-no-fsync",
		// Even a lone member waits for an election before it serves.
		"--heartbeat-interval=20",
		"--election-timeout=100",
		"--log-level=warn",
	))
	if err != nil {
		return "", err
	}
	return url, p.waitUntil(ctx, answersOK(http.DefaultClient, url+"/health"))
}

func (s *Sandbox) startAPIServer(ctx context.Context, etcdURL string) error {
	addr, err := s.ports.reserve()
	if err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return err
	}
	if err := s.writeCredentials(addr); err != nil {
		return err
	}
	if s.admin, err = rest.HTTPClientFor(s.Config); err != nil {
		return err
	}
	if s.client, err = client.New(s.Config, client.Options{HTTPClient: s.admin}); err != nil {
		return err
	}
	policyPath := s.statePath("audit-policy.yaml")
	if err := os.WriteFile(policyPath, auditPolicy, 0o600); err != nil {
		return err
	}
	s.Audit = newAuditLog(filepath.Join(s.opts.LogDir, "audit.log"), func(ctx context.Context, uri string) error {
		return answersOK(s.admin, s.Config.Host+uri)(ctx)
	})

	return s.launchAPIServer(ctx, s.component(apiServer,
		"--etcd-servers="+etcdURL,
		"--bind-address="+host,
		"--secure-port="+port,
		"--advertise-address="+host,
		"--endpoint-reconciler-type=none", // Endpoints may not hold a loopback address
		"--service-cluster-ip-range=10.96.0.0/16",
		"--tls-cert-file="+s.statePath(certFile),
		"--tls-private-key-file="+s.statePath(keyFile),
		"--token-auth-file="+s.statePath(tokenFile),
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file="+s.statePath(keyFile),
		"--service-account-signing-key-file="+s.statePath(keyFile),
		"--authorization-mode=RBAC",
		// OpenShift has this on, and it asks more of an operator's RBAC.
		"--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
		// A webhook whose Service has no pods then fails at once, without dialling a cluster IP.
		fmt.Sprint("--enable-aggregator-routing=", !s.opts.ExternalNames),
		"--enable-priority-and-fairness=false",
		"--profiling=false",
		"--audit-policy-file="+policyPath,
		"--audit-log-path="+s.Audit.path,
		"--audit-log-maxsize=1000000", // megabytes: never rotate under the reader
	))
}

func (s *Sandbox) launchAPIServer(ctx context.Context, cmd command) error {
	p, err := s.launch(cmd)
	if err != nil {
		return err
	}
	s.apiServer.Store(p)
	return p.waitUntil(ctx, answersOK(s.admin, s.Config.Host+"/readyz"))
}

func (s *Sandbox) startControllerManager(ctx context.Context) error {
	p, err := s.launch(s.component(controllerManager,
		"--kubeconfig="+s.statePath(controllerManagerKubeconfig),
		"--controllers="+strings.Join(controllers, ","),
		"--leader-elect=false",
		"--secure-port=0",
		"--kube-api-qps=500",
		"--kube-api-burst=500",
	))
	if err != nil {
		return err
	}
	// It serves no probes, so wait for a piece of its work.
	return p.waitUntil(ctx, func(ctx context.Context) error {
		return s.client.Get(ctx, client.ObjectKey{Namespace: Namespace, Name: "default"}, &corev1.ServiceAccount{})
	})
}

// PauseAPIServer freezes the API server. Connections stay open and requests hang.
func (s *Sandbox) PauseAPIServer() error {
	return s.apiServer.Load().cmd.Process.Signal(syscall.SIGSTOP)
}

// ResumeAPIServer undoes [Sandbox.PauseAPIServer]. It does nothing to a server that runs.
func (s *Sandbox) ResumeAPIServer() error {
	return s.apiServer.Load().cmd.Process.Signal(syscall.SIGCONT)
}

// RestartAPIServer kills the API server, which breaks every watch, and waits until a new one is
// ready at the same address.
func (s *Sandbox) RestartAPIServer(ctx context.Context) error {
	old := s.apiServer.Load()
	old.Kill()
	return s.Audit.excuseDenials(func() error { return s.launchAPIServer(ctx, old.command) })
}
