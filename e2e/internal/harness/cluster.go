// Package harness gives each end-to-end test a clean cluster, with the real operators on it: a sandbox
// of its own or, under 'make e2e-kind', its turn on kind.
//
//	c := harness.New(t, harness.Only(harness.CDI))
//	cdi := &cdiv1.CDI{ObjectMeta: metav1.ObjectMeta{Name: "cdi"}}
//	c.Create(cdi)
//	harness.WaitFor(c, cdi, func(t *assert.CollectT, cdi *cdiv1.CDI) {
//		assert.EqualValues(t, "Deployed", cdi.Status.Phase)
//	})
//	c.AssertQuiet(cdi)
//
// Helpers fail the test themselves, so call them from the test's goroutine; in the callback of a
// wait, use [Cluster.Client]. Nothing on [Cluster] shows which of the two it is.
// What depends on that is behind [Cluster.Sandbox] and [NewKind].
package harness

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/tools/sandbox"
)

const (
	// Timeout bounds every wait. It is generous because it only costs time when a test fails.
	Timeout = time.Minute

	// OperatorNamespace is where the operators run and the HyperConverged belongs.
	OperatorNamespace = sandbox.Namespace

	// FieldManager is who the test's writes are from, unless they name another.
	FieldManager = "e2e"
)

// Cluster is one test's cluster.
type Cluster struct {
	// Client acts as the administrator, with no cache.
	Client client.WithWatch
	// Config is for other clients that do the same.
	Config *rest.Config

	t             *testing.T
	ctx           context.Context // outlives t.Context, so that helpers also work in t.Cleanup
	cancel        context.CancelFunc
	root          string        // of the repository
	timeout       time.Duration // of every wait
	shortTimings  bool
	logDir        string
	backend       backend
	audit         *sandbox.AuditLog
	deployments   map[Operator]*deployment
	recorders     map[string]*recorder // by kind
	staged        sync.Map             // the revisions that PatchStatus made
	stopRecording context.CancelFunc
	mayBeDenied   []Operator
}

func init() {
	log.SetLogger(logr.Discard()) // without a logger, controller-runtime prints a stack trace
}

// New returns a cluster for the test, by default with every operator. On a sandbox, it marks the test as parallel.
//
// When the test ends, it also fails if an operator has exited by itself, panicked, raced or lacked a
// permission, or if HCO has published a dishonest status. A failed test keeps its logs in
// artifacts/ at the root of the repository.
func New(t *testing.T, options ...Option) *Cluster {
	t.Helper()
	cfg := newConfig(options)
	if cfg.released != "" {
		NeedsReleases(t)
	}
	if !onKind() {
		joinPool(t)
		if !cfg.alone {
			t.Parallel()
		}
	}

	root, err := sandbox.FindRoot()
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	t.Cleanup(cancel)
	c := &Cluster{t: t, ctx: ctx, cancel: cancel, root: root, timeout: Timeout, deployments: cfg.deployments}
	c.logDir = c.makeLogDir()

	if onKind() {
		c.backend = newKindBackend(c, cfg)
	} else {
		c.backend = newSandboxBackend(c, cfg)
	}
	c.watchHonesty(cfg.installed)
	c.startAll(cfg.running())
	return c
}

// connect is for a backend to call as soon as it has an API server. From then on it can use the helpers.
func (c *Cluster) connect(config *rest.Config, audit *sandbox.AuditLog) {
	c.t.Helper()
	c.Config, c.audit = config, audit
	c.Client = c.newClient()
}

func (c *Cluster) newClient() client.WithWatch {
	c.t.Helper()
	scheme := runtime.NewScheme()
	apis := runtime.NewSchemeBuilder(
		clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme,
		cdiv1.AddToScheme, sspv1.AddToScheme, hcov1.AddToScheme,
	)
	require.NoError(c.t, apis.AddToScheme(scheme))
	cl, err := client.NewWithWatch(c.Config, client.Options{
		Scheme:     scheme,
		FieldOwner: FieldManager,
		// A misspelt field would otherwise be dropped, and the test would prove nothing.
		FieldValidation: metav1.FieldValidationStrict,
	})
	require.NoError(c.t, err)
	return cl
}

// Context is for requests that go through [Cluster.Client].
func (c *Cluster) Context() context.Context { return c.ctx }

// must runs one step under the timeout, and ends the test if it fails.
func (c *Cluster) must(what string, step func(context.Context) error) {
	c.t.Helper()
	ctx, cancel := c.stepContext()
	defer cancel()
	require.NoError(c.t, step(ctx), what)
}

func (c *Cluster) stepContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(c.ctx, c.timeout)
}
