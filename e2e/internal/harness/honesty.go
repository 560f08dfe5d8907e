package harness

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const hyperConvergedKind = "HyperConverged"

// component is a kind that HCO vouches for. The list is spelt out here, so that it shares no mistake with HCO's.
type component struct {
	schema.GroupVersionKind
	// optional is set if the stack is whole without the kind's CRD.
	optional          bool
	reportsGeneration bool
	// enabledBy is the field of the HyperConverged's spec that turns it on, if it has one.
	enabledBy string
}

var components = []component{
	{GroupVersionKind: sspv1.GroupVersion.WithKind("SSP"), reportsGeneration: true},
	{GroupVersionKind: cdiv1.GroupVersion.WithKind("CDI")},
	{GroupVersionKind: KubeVirt.GroupVersionKind, optional: true, reportsGeneration: true},
	{GroupVersionKind: NetworkAddonsConfig.GroupVersionKind, optional: true},
	{GroupVersionKind: MigController.GroupVersionKind, optional: true},
	{GroupVersionKind: AAQ.GroupVersionKind, optional: true, enabledBy: "enableApplicationAwareQuota"},
	{GroupVersionKind: FileRestoreOperator.GroupVersionKind, optional: true, reportsGeneration: true},
}

// watchHonesty records the HyperConverged and its components, and judges HCO's claims when the test ends.
func (c *Cluster) watchHonesty(installed []Operator) {
	c.t.Helper()
	if !slices.Contains(installed, HCO) {
		return
	}
	c.startRecording()
	c.t.Cleanup(func() {
		if !c.t.Failed() { // A test that has failed may have stopped halfway through a fault.
			c.assertHonestNow()
		}
		c.assertHonestHistory()
	})
}

// startRecording begins a new history.
func (c *Cluster) startRecording() {
	c.t.Helper()
	var ctx context.Context
	ctx, c.stopRecording = context.WithCancel(c.ctx)
	c.staged.Clear()
	c.recorders = map[string]*recorder{hyperConvergedKind: c.newRecorder(hcov1.GroupVersion.WithKind(hyperConvergedKind))}
	for _, kind := range components {
		c.recorders[kind.Kind] = c.newRecorder(kind.GroupVersionKind)
	}
	for _, r := range c.recorders {
		go r.run(ctx)
	}
}

// AssertHonest judges HCO's claims so far, as the end of the test will.
func (c *Cluster) AssertHonest() {
	c.t.Helper()
	c.assertHonestNow()
	c.assertHonestHistory()
}

func (c *Cluster) assertHonestNow() {
	if c.backend.isRunning(HCO) {
		assert.Empty(c.t, c.lastingLies(), "the HyperConverged does not come to agree with the cluster")
	}
}

func (c *Cluster) assertHonestHistory() {
	history, err := c.history()
	assert.NoError(c.t, err, "HCO's honesty cannot be judged")
	assert.Empty(c.t, findLies(history), "HCO has published a dishonest status")
}

func (c *Cluster) newRecorder(kind schema.GroupVersionKind) *recorder {
	c.t.Helper()
	config := *c.Config
	config.QPS = -1
	api, err := dynamic.NewForConfig(&config)
	require.NoError(c.t, err)
	config.ContentType = runtime.ContentTypeProtobuf
	extensions, err := apiextensionsclient.NewForConfig(&config)
	require.NoError(c.t, err)
	resource := kind.GroupVersion().WithResource(strings.ToLower(kind.Kind) + "s")
	r := &recorder{client: api, crds: extensions.CustomResourceDefinitions(), resource: resource, current: objectSet{}}
	c.must("read "+r.resource.Resource, func(ctx context.Context) error {
		now, err := r.read(ctx)
		r.record(now)
		return err
	})
	return r
}

// history returns the changes so far, in order.
func (c *Cluster) history() ([]change, error) {
	ctx, cancel := c.stepContext()
	defer cancel()
	var all []change
	complete := int64(math.MaxInt64)
	for _, r := range c.recorders {
		changes, through, err := r.catchUp(ctx)
		if err != nil {
			return nil, err
		}
		all, complete = append(all, changes...), min(complete, through)
	}
	for i := range all {
		_, all[i].staged = c.staged.Load(all[i].revision)
	}
	slices.SortStableFunc(all, func(a, b change) int { return cmp.Compare(a.revision, b.revision) })
	return slices.DeleteFunc(all, func(ch change) bool { return ch.revision > complete }), nil
}

// lastingLies waits until what HCO claims agrees with the cluster. It returns what still does not at the timeout.
func (c *Cluster) lastingLies() []string {
	for deadline, ticks := time.Now().Add(c.timeout), time.Tick(tick); ; <-ticks {
		lies, err := c.presentLies()
		if err != nil {
			lies = []string{err.Error()}
		} else if len(lies) == 0 {
			return nil
		} else if ready, _ := c.Ready(HCO); !ready {
			return nil // An operator that cannot store a status has only /readyz to say so.
		}
		if time.Now().After(deadline) {
			return lies
		}
	}
}

func (c *Cluster) presentLies() (lies []string, err error) {
	ctx, cancel := c.stepContext()
	defer cancel()
	objects, served := objectSet{}, map[string]bool{}
	for kind, r := range c.recorders {
		now, err := r.read(ctx)
		if err != nil {
			return nil, err
		}
		maps.Copy(objects, now.objects)
		served[kind] = now.crd != "" && !now.terminating
	}
	for _, obj := range objects {
		if obj.GetKind() != hyperConvergedKind {
			continue
		}
		claimed := claimsOf(obj)
		for _, kind := range components {
			lies = append(lies, claimed.liesAbout(kind, objects, served[kind.Kind])...)
		}
		for _, ref := range claimed.RelatedObjects {
			if claimed.says("Available") && claimed.says("ReconcileComplete") && objects[ref.UID] == nil && !c.resolves(ctx, ref) {
				lies = append(lies, fmt.Sprintf("refers to %s %s with the UID %s, which does not exist", ref.Kind, ref.Name, ref.UID))
			}
		}
	}
	return lies, nil
}

func (c *Cluster) resolves(ctx context.Context, ref corev1.ObjectReference) bool {
	obj := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind}}
	return c.Client.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, obj) == nil && obj.UID == ref.UID
}
