package harness

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// history is every version of the HyperConverged and its components that a test has caused.
type history struct {
	mu       sync.Mutex
	versions []client.Object
	// gapAt is the revision after which a watch lost events, or zero. Nothing later can be judged.
	gapAt int64
}

// watchHonesty records the history, and judges it when the test ends.
func (c *Cluster) watchHonesty(installed []Operator) {
	c.t.Helper()
	if !slices.Contains(installed, HCO) {
		return
	}
	h := &history{}
	ctx, cancel := context.WithCancel(c.ctx)
	lists := map[Operator]client.ObjectList{HCO: &hcov1.HyperConvergedList{}, SSP: &sspv1.SSPList{}, CDI: &cdiv1.CDIList{}}
	for _, op := range installed {
		list := lists[op]
		c.List(list)
		watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), c.Watcher(list))
		assert.NoError(c.t, err)
		go h.record(ctx, watcher, revision(list.GetResourceVersion()))
	}
	c.t.Cleanup(func() {
		defer cancel()
		// A lie stays in the history. The wait is only for one watch to catch up with another.
		assert.EventuallyWithT(c.t, func(t *assert.CollectT) { assert.Empty(t, h.lies()) }, 5*time.Second, tick)
		if h.hasGap() {
			c.t.Log("a watch lost events, so the honesty of what followed was not judged")
		}
	})
}

// Watcher opens watches on the kind of a list, for client-go's RetryWatcher.
func (c *Cluster) Watcher(list client.ObjectList) cache.WatcherWithContext {
	return listWatcher{c.Client, list}
}

type listWatcher struct {
	client client.WithWatch
	list   client.ObjectList
}

func (w listWatcher) WatchWithContext(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return w.client.Watch(ctx, w.list, &client.ListOptions{Raw: &options})
}

func (h *history) record(ctx context.Context, watcher watch.Interface, last int64) {
	for event := range watcher.ResultChan() {
		if obj, ok := event.Object.(client.Object); ok && event.Type != watch.Deleted {
			last = revision(obj.GetResourceVersion())
			h.mu.Lock()
			h.versions = append(h.versions, obj)
			h.mu.Unlock()
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if ctx.Err() == nil {
		h.gapAt = min(last, cmp.Or(h.gapAt, last))
	}
}

// revision orders versions of different kinds, which works because they share one etcd.
func revision(resourceVersion string) int64 {
	n, _ := strconv.ParseInt(resourceVersion, 10, 64)
	return n
}

func (h *history) hasGap() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.gapAt != 0
}

func (h *history) lies() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	versions := slices.SortedFunc(slices.Values(h.versions), func(a, b client.Object) int {
		return cmp.Compare(revision(a.GetResourceVersion()), revision(b.GetResourceVersion()))
	})
	if h.gapAt != 0 {
		versions = slices.DeleteFunc(versions, func(obj client.Object) bool { return revision(obj.GetResourceVersion()) > h.gapAt })
	}
	return findLies(versions)
}

// debt is what a component has yet to report, after a write of HCO's.
type debt struct {
	// availability is owed from its creation, and generation from each change of its spec.
	availability, generation bool
}

// findLies replays a history. HCO may not publish Available=True while a component that it created has yet to be
// available, nor call the stack settled while one has yet to report on a change. And it may not move
// a transition time without a transition.
func findLies(versions []client.Object) []string {
	var lies []string
	previous := map[string]client.Object{}
	debts := map[string]debt{}

	for _, obj := range versions {
		before := previous[string(obj.GetUID())]
		previous[string(obj.GetUID())] = obj

		switch obj := obj.(type) {
		case *sspv1.SSP:
			// Someone's deletion raises the generation too, and may fall between HCO's read and its write.
			changed := before == nil || before.GetGeneration() != obj.Generation && obj.DeletionTimestamp == nil
			owed := debts["SSP"]
			debts["SSP"] = debt{
				availability: owesAvailability(before, obj, obj.Status.Conditions, owed),
				generation:   obj.Status.ObservedGeneration != obj.Generation && (changed && specIsHCOs(obj) || before != nil && owed.generation),
			}
		case *cdiv1.CDI:
			debts["CDI"] = debt{availability: owesAvailability(before, obj, obj.Status.Conditions, debts["CDI"])}
		case *hcov1.HyperConverged:
			if before, ok := before.(*hcov1.HyperConverged); ok && !equality.Semantic.DeepEqual(before.Status, obj.Status) {
				lies = append(lies, judgeStatus(before, obj, debts)...)
			}
		}
	}
	return lies
}

func owesAvailability(before, obj client.Object, reported []api.Condition, owed debt) bool {
	return !conditions.IsTrue(reported, conditions.Available) && (before == nil && specIsHCOs(obj) || before != nil && owed.availability)
}

func judgeStatus(before, after *hcov1.HyperConverged, debts map[string]debt) []string {
	var lies []string
	now := after.Status.Conditions
	available := meta.IsStatusConditionTrue(now, conditions.Available)
	for kind, owed := range debts {
		if available && owed.availability {
			lies = append(lies, fmt.Sprintf("version %s says Available while %s is unready", after.ResourceVersion, kind))
		}
		if available && owed.generation && !meta.IsStatusConditionTrue(now, conditions.Progressing) {
			lies = append(lies, fmt.Sprintf("version %s says that all is done while %s is behind", after.ResourceVersion, kind))
		}
	}
	for _, c := range now {
		old := meta.FindStatusCondition(before.Status.Conditions, c.Type)
		if old != nil && old.Status == c.Status && !old.LastTransitionTime.Equal(&c.LastTransitionTime) {
			lies = append(lies, fmt.Sprintf("version %s moves the transition time of %s, which stays %s", after.ResourceVersion, c.Type, c.Status))
		}
	}
	return lies
}

// specIsHCOs tells HCO's write from a test's, which HCO may not have seen yet.
func specIsHCOs(obj client.Object) bool {
	return !slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		fields, _ := entry.FieldsV1.MarshalJSON()
		return entry.Manager != HCO.Name() && bytes.Contains(fields, []byte(`"f:spec"`))
	})
}
