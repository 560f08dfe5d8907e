package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Operator is one of Keelson's operators, by the name of its folder.
type Operator string

// The operators.
const (
	HCO Operator = "hco"
	SSP Operator = "ssp"
	CDI Operator = "cdi"
)

// Operators returns all of them.
func Operators() []Operator { return []Operator{HCO, SSP, CDI} }

// Name is the name of the operator's program and of its ServiceAccount.
func (o Operator) Name() string { return string(o) + "-operator" }

func (o Operator) user() string { return "system:serviceaccount:" + Namespace + ":" + o.Name() }

// ReplicaOptions change how one process of an operator runs.
type ReplicaOptions struct {
	// Binary is the program to run, by default the one in the repository's bin/.
	Binary string
	// Args follow the sandbox's own flags, and so override them.
	Args []string
	// Env holds NAME=value pairs.
	Env []string
}

// Replica is one process of an operator.
type Replica struct {
	*Process
	// MetricsURL needs a bearer token, and has a certificate that nobody has signed.
	MetricsURL string
	probeURL   string
}

// StartOperator starts one more replica of an installed operator, under its ServiceAccount, and
// waits until it is alive. It may not be ready or the leader yet.
func (s *Sandbox) StartOperator(ctx context.Context, op Operator, opts ReplicaOptions) (*Replica, error) {
	binary := cmp.Or(opts.Binary, filepath.Join(s.opts.Root, "bin", op.Name()))
	if !exists(binary) {
		return nil, fmt.Errorf("%s does not exist: run 'make build'", binary)
	}
	name := s.nextReplicaName(op)
	kubeconfig, err := s.signIn(ctx, op, name)
	if err != nil {
		return nil, fmt.Errorf("get a token for %s: %w", op.Name(), err)
	}
	probeAddr, err := s.group.ports.reserve()
	if err != nil {
		return nil, err
	}
	metricsAddr, err := s.group.ports.reserve()
	if err != nil {
		return nil, err
	}
	env := opts.Env
	if s.opts.Thrifty {
		env = append([]string{"GOGC=400"}, env...)
	}
	p, err := s.group.launch(command{
		name: name,
		path: binary,
		args: append([]string{
			"--kubeconfig=" + kubeconfig,
			"--namespace=" + Namespace,
			"--health-probe-bind-address=" + probeAddr,
			"--metrics-bind-address=" + metricsAddr,
			"--webhook-host=" + loopback,
			"--webhook-port=" + s.freeWebhookPort(op),
			"--webhook-cert-dir=" + s.plane.path("no-certificates"),
		}, opts.Args...),
		env: cleanEnv(env...),
	})
	if err != nil {
		return nil, err
	}
	s.holdWebhookPort(op, p)
	r := &Replica{Process: p, MetricsURL: "https://" + metricsAddr + "/metrics", probeURL: "http://" + probeAddr}
	if err := p.waitUntil(ctx, r.Healthy); err != nil {
		p.Kill()
		return nil, err
	}
	return r, nil
}

func (s *Sandbox) nextReplicaName(op Operator) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.started[op]++
	return fmt.Sprintf("%s-%d", op.Name(), s.started[op])
}

// signIn writes a kubeconfig with a token for one replica alone, by which the audit log knows it.
func (s *Sandbox) signIn(ctx context.Context, op Operator, replica string) (kubeconfig string, err error) {
	const lifetime = 365 * 24 * time.Hour // there is no kubelet to renew it

	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: Namespace, Name: op.Name()}}
	request := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(lifetime.Seconds()))},
	}
	if err := s.client.SubResource("token").Create(ctx, account, request); err != nil {
		return "", err
	}
	id, err := credentialID(request.Status.Token)
	if err != nil {
		return "", err
	}
	s.Audit.nameReplica(id, replica)

	kubeconfig = s.plane.path(replica + ".kubeconfig")
	return kubeconfig, s.plane.writeKubeconfig(kubeconfig, request.Status.Token)
}

// Healthy returns nil if /healthz passes.
func (r *Replica) Healthy(ctx context.Context) error {
	return answersOK(http.DefaultClient, r.probeURL+"/healthz")(ctx)
}

// Ready returns nil if /readyz passes, and otherwise the reason.
func (r *Replica) Ready(ctx context.Context) error {
	return answersOK(http.DefaultClient, r.probeURL+"/readyz")(ctx)
}
