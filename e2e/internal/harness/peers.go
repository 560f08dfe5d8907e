package harness

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/tools/sandbox"
)

const (
	// peersEnvVar allows the tests to use the cluster of KUBECONFIG. Its value is the image of e2e/cmd/disk-registry.
	peersEnvVar = "KEELSON_E2E_PEERS"
	// peersTimeout allows for a rollout of KubeVirt, with the pulls of its images.
	peersTimeout = 10 * time.Minute
)

// Peers is someone's own cluster, which runs the operators of the real peers. It has no audit log,
// and nothing resets it: a test installs Keelson, and removes it again.
type Peers struct {
	*Cluster
	backend *peersBackend
}

// peersBackend runs the operators as on kind, where they are Deployments too.
type peersBackend struct {
	kindBackend
	path string
}

func (b *peersBackend) kubeconfig() string { return b.path }

// NewPeers connects to the cluster, or skips the test outside 'make e2e-peers'.
func NewPeers(t *testing.T) Peers {
	t.Helper()
	if os.Getenv(peersEnvVar) == "" {
		t.Skip("needs the real peers: run 'make e2e-peers'")
	}
	root, err := sandbox.FindRoot()
	require.NoError(t, err)
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
	require.NoError(t, err)
	config.QPS = -1

	c := &Cluster{t: t, ctx: context.WithoutCancel(t.Context()), root: root, timeout: peersTimeout, deployments: newConfig(nil).deployments}
	c.connect(config, nil)
	b := &peersBackend{kindBackend: kindBackend{c: c}, path: rules.GetDefaultFilename()}
	b.api, err = kubernetes.NewForConfig(config)
	require.NoError(t, err)
	c.backend = b
	return Peers{c, b}
}

// DiskRegistryImage names the image of e2e/cmd/disk-registry.
func (p Peers) DiskRegistryImage() string { return os.Getenv(peersEnvVar) }

// Step runs a subtest that the later ones build on, so its failure ends the test.
func (p Peers) Step(name string, step func(t *testing.T)) {
	parent := p.t
	defer func() { p.t = parent }()
	if !parent.Run(name, func(t *testing.T) { p.t = t; step(t) }) {
		parent.FailNow()
	}
}

// Install applies a release's manifest for these operators, and waits until they run.
func (p Peers) Install(release kindenv.Release, ops ...Operator) {
	p.t.Helper()
	path := release.Manifest(p.root)
	if len(ops) < len(Operators) {
		path = release.ManifestWithoutStub(p.root)
	}
	p.backend.install = p.readManifestFile(path)
	for _, obj := range p.backend.install {
		p.must("apply "+p.describe(obj), func(ctx context.Context) error {
			return p.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj.DeepCopy()), asInstaller, client.ForceOwnership)
		})
	}
	for _, op := range ops {
		p.backend.waitStarted(op)
		p.waitWebhooksTrusted(op)
	}
}

// RemoveInstall deletes what Install applied last.
func (p Peers) RemoveInstall() {
	p.t.Helper()
	for _, obj := range p.backend.install {
		p.deleteIfExists(obj.DeepCopy())
	}
	for _, obj := range p.backend.install {
		p.WaitGone(obj)
	}
}
