package apply_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/internal/cachetest"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/timing"
)

func TestMain(m *testing.M) { apitest.Main(m) }

var (
	owner  = ownership.Owner{Operator: "op", FieldManager: "op", Parent: schema.GroupKind{Group: "keelson.test", Kind: "Parent"}}
	widget = apitest.NewKind()
)

// fixture is an owner and a user who meet on one object.
type fixture struct {
	*apply.Applier
	cache   *cache.Cache
	t       *testing.T
	traffic *apitest.Traffic
	user    apitest.User
	kind    apitest.Kind
	name    string
}

func newFixture(t *testing.T) *fixture {
	user := apitest.NewUser(t, "kubectl")
	user.Install(widget)
	config, traffic := apitest.Observe(t)
	memory := cachetest.New(t, config)
	return &fixture{Applier: apply.NewApplier(memory, owner, timing.Default()), cache: memory, t: t, traffic: traffic, user: user, kind: widget, name: apitest.Name()}
}

func (f *fixture) object(document string) *unstructured.Unstructured {
	return f.kind.Object(f.t, f.name, document)
}

func (f *fixture) intent(document string) apply.Intent {
	return apply.Intent{Object: f.object(document)}
}
func (f *fixture) live() *unstructured.Unstructured { return f.user.Fetch(f.object(`{}`)) }
func (f *fixture) edit(patch string)                { f.user.Edit(f.object(`{}`), patch) }

// expect applies the intent, and checks the outcome and the number of writes that it took.
func (f *fixture) expect(outcome apply.Outcome, writes int, intent apply.Intent) apply.Result {
	f.t.Helper()
	before := f.traffic.Writes.Load()
	result, err := f.Apply(f.t.Context(), intent)
	require.NoError(f.t, err)
	require.Equal(f.t, outcome, result.Outcome, "fields: %v", result.Fields)
	require.EqualValues(f.t, writes, f.traffic.Writes.Load()-before, "writes")
	return result
}

func (f *fixture) delete(obj client.Object) apply.Outcome {
	f.t.Helper()
	result, err := f.RequestDeletion(f.t.Context(), obj)
	require.NoError(f.t, err)
	return result.Outcome
}

// settle expects one write, and none after it.
func (f *fixture) settle(outcome apply.Outcome, intent apply.Intent) apply.Result {
	f.t.Helper()
	result := f.expect(outcome, 1, intent)
	f.expect(apply.Unchanged, 0, intent)
	return result
}

func (f *fixture) assertSpec(document string) {
	f.t.Helper()
	assert.Equal(f.t, apitest.Parse(f.t, document), f.live().Object["spec"])
}

func TestNothingIsSentWhenInSync(t *testing.T) {
	f := newFixture(t)
	meta, labels := metav1.ObjectMeta{Namespace: "default", Name: f.name}, map[string]string{"app": "a"}
	for name, obj := range map[string]client.Object{
		"a custom resource with a default": f.object(`spec: {size: 1, ratio: 0.5, none: null, empty: []}`),
		"a Deployment with defaults and quantities that are not canonical": &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{
				Name: "c", Image: "image", Ports: []corev1.ContainerPort{{ContainerPort: 80}},
				Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{
					"cpu": resource.MustParse("0.5"), "memory": resource.MustParse("1024Mi"),
				}},
			}}}},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			intent := apply.Intent{Object: obj}
			assert.IsType(t, obj, newFixture(t).settle(apply.Created, intent).Object)
			newFixture(t).expect(apply.Unchanged, 0, intent) // As after a restart.
		})
	}
}

func TestTheCacheSavesReadsAndIsNotBelievedAboutAbsence(t *testing.T) {
	f := newFixture(t)
	f.cache.Preload(cache.Scope{Kind: kube.KindOf(schema.GroupVersionKind(widget)), Labels: ownership.Selector(owner.Operator).String()})
	intent := f.intent(`metadata: {labels: {keelson.dev/owner: op}}`)
	key := client.ObjectKeyFromObject(intent.Object)
	cached := func() bool { return f.cache.LastKnown().Get(t.Context(), key, f.object(`{}`)) == nil }

	f.settle(apply.Created, intent)
	apitest.Eventually(t, "the cache has it", cached)
	f.traffic.Reads.Store(0)
	f.expect(apply.Unchanged, 0, intent)
	assert.Zero(t, f.traffic.Reads.Load())

	f.edit(`metadata: {labels: null}`)
	apitest.Eventually(t, "the cache loses it", func() bool { return !cached() })
	intent.Adopt = true
	f.settle(apply.Updated, intent) // Not Created.
}

func TestCreateNeverOverwritesWhatAppearedMeanwhile(t *testing.T) {
	for field, kind := range map[string]apitest.Kind{"data": apitest.ConfigMap, "spec": widget} {
		t.Run(kind.Kind, func(t *testing.T) {
			f := newFixture(t)
			f.kind = kind
			// The two set different keys, so that no conflict between field managers comes to the rescue.
			theirs, intent := f.object(field+`: {theirs: a}`), f.intent(field+`: {ours: b}`)
			f.traffic.BeforeNextWrite(func() { f.user.Make(theirs) })

			assert.Positive(t, f.expect(apply.Conflict, 1, intent).RetryAfter)
			assert.Equal(t, theirs, f.live())
			f.expect(apply.Foreign, 0, intent)
		})
	}
}

func TestUpdateNeverOverwritesWhatChangedMeanwhile(t *testing.T) {
	f := newFixture(t)
	f.settle(apply.Created, f.intent(`spec: {size: 1}`))
	f.traffic.BeforeNextWrite(func() { f.edit(`spec: {size: 3}`) })
	f.expect(apply.Conflict, 1, f.intent(`spec: {size: 2}`))
	f.assertSpec(`{size: 3, mode: auto}`)
}

func TestARepairLeavesWhatOthersAdded(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`{metadata: {labels: {keelson.dev/owner: op, ours: a}}, spec: {size: 1}}`)
	f.settle(apply.Created, intent)
	f.edit(`{metadata: {labels: {theirs: b}, annotations: {note: c}}, spec: {colour: red}}`)
	f.expect(apply.Unchanged, 0, intent)

	f.edit(`{metadata: {labels: {ours: changed}}, spec: {size: 2}}`)
	result := f.settle(apply.Updated, intent)
	assert.Equal(t, []string{"label ours", "spec.size"}, result.Fields)
	assert.Equal(t, []string{"kubectl"}, result.Rivals)
	assert.Nil(t, result.Contest)
	assert.Equal(t, map[string]string{ownership.OwnerLabel: "op", "ours": "a", "theirs": "b"}, f.live().GetLabels())
	assert.Equal(t, map[string]string{"note": "c"}, f.live().GetAnnotations())
	f.assertSpec(`{size: 1, colour: red, mode: auto}`)
}

func TestWholeRemovesWhatOthersAddedThere(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`spec: {source: {pvc: a}}`)
	intent.Whole = []string{"spec.source"}
	f.settle(apply.Created, intent)
	f.edit(`spec: {source: {snapshot: b}, colour: red}`)
	f.settle(apply.Updated, intent)
	f.assertSpec(`{source: {pvc: a}, colour: red, mode: auto}`)
}

func TestNormalizeHidesWhatHasNoMeaning(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`spec: {size: 1}`)
	intent.Whole = []string{"spec"}
	intent.Normalize = func(content map[string]any) { unstructured.RemoveNestedField(content, "spec", "mode") }
	f.settle(apply.Created, intent)
}

func TestAFieldThatTheServerWouldDropIsAnError(t *testing.T) {
	f := newFixture(t)
	f.settle(apply.Created, f.intent(`spec: {}`))
	_, err := f.Apply(t.Context(), f.intent(`unknown: 1`))
	assert.ErrorContains(t, err, `unknown field "unknown"`)
}

func TestLabels(t *testing.T) {
	for _, tc := range []struct {
		name, wanted      string
		released, removed []string
		after             map[string]string
	}{
		{name: "one that we no longer want is pruned", wanted: `{a: ours}`, after: map[string]string{"a": "ours", "c": "theirs"}},
		{name: "a released one is not written", wanted: `{a: new, b: new, c: new}`, released: []string{"b", "c"}, after: map[string]string{"a": "new", "b": "ours", "c": "theirs"}},
		{name: "a released one is not pruned", wanted: `{}`, released: []string{"b"}, after: map[string]string{"b": "ours", "c": "theirs"}},
		{name: "a removed one goes, whoever set or wants it", wanted: `{a: ours, b: ours}`, removed: []string{"b", "c"}, after: map[string]string{"a": "ours"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := newFixture(t)
			f.settle(apply.Created, f.intent(`{metadata: {labels: {a: ours, b: ours}}, spec: {size: 1}}`))
			f.edit(`metadata: {labels: {c: theirs}}`)
			intent := f.intent(`metadata: {labels: ` + tc.wanted + `}`)
			intent.ReleasedLabels, intent.RemovedLabels = tc.released, tc.removed
			f.settle(apply.Updated, intent)
			assert.Equal(t, tc.after, f.live().GetLabels())
		})
	}
}

func TestAnAnnotationThatAnUpdateAddedIsPrunedAfterARestart(t *testing.T) {
	f := newFixture(t)
	f.settle(apply.Created, f.intent(`spec: {size: 1}`))
	f.settle(apply.Updated, f.intent(`{metadata: {annotations: {note: a}}, spec: {size: 1}}`))
	newFixture(t).settle(apply.Updated, f.intent(`spec: {size: 1}`))
	assert.Empty(t, f.live().GetAnnotations())
}

func TestAnObjectStrippedOfItsMarksIsKnownByItsFieldManager(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`spec: {size: 1}`)
	owner.Mark(intent.Object, &metav1.ObjectMeta{Name: "parent"})
	uid := f.settle(apply.Created, intent).Object.GetUID()

	f.edit(`metadata: {labels: null, annotations: null}`)
	f.settle(apply.Updated, intent)
	assert.Equal(t, uid, f.live().GetUID())
	assert.Equal(t, "op", f.live().GetLabels()[ownership.OwnerLabel])
}

func TestAForeignObjectIsLeftAloneUntil(t *testing.T) {
	for name, handOver := range map[string]func(*fixture, *apply.Intent){
		"the user annotates it": func(f *fixture, _ *apply.Intent) { f.edit(`metadata: {annotations: {keelson.dev/adopt: "true"}}`) },
		"the intent adopts it":  func(_ *fixture, intent *apply.Intent) { intent.Adopt = true },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.user.Make(f.object(`spec: {size: 2}`))
			f.expect(apply.Foreign, 0, f.intent(`spec: {size: 2}`)) // Looking right does not make it ours.
			intent := f.intent(`spec: {size: 1}`)
			assert.Equal(t, timing.Default().Recheck, f.expect(apply.Foreign, 0, intent).RetryAfter)

			handOver(f, &intent)
			f.settle(apply.Updated, intent)
			f.assertSpec(`{size: 1, mode: auto}`)
		})
	}
}

func TestNothingIsPrunedFromAnObjectThatIsNotOwned(t *testing.T) {
	f := newFixture(t)
	f.user.Make(f.object(`metadata: {ownerReferences: [{apiVersion: keelson.test/v1, kind: Parent, name: p, uid: "1"}]}`))
	f.settle(apply.Updated, apply.Intent{Object: f.object(`metadata: {labels: {a: x}}`), NotOwned: true})
	f.settle(apply.Updated, apply.Intent{Object: f.object(`metadata: {labels: {b: x}}`), NotOwned: true})
	assert.Equal(t, map[string]string{"a": "x", "b": "x"}, f.live().GetLabels())
	assert.Len(t, f.live().GetOwnerReferences(), 1)
}

func TestOwnerReferencesToTheParentAreRemoved(t *testing.T) {
	const (
		parent = `{apiVersion: keelson.test/v2, kind: Parent, name: p, uid: "1"}`
		other  = `{apiVersion: other.test/v1, kind: Parent, name: p, uid: "2"}`
	)
	f := newFixture(t)
	intent := f.intent(`spec: {size: 1}`)
	f.settle(apply.Created, intent)

	f.edit(`metadata: {ownerReferences: [` + parent + `]}`)
	f.settle(apply.Updated, intent)
	assert.Empty(t, f.live().GetOwnerReferences())

	f.edit(`metadata: {ownerReferences: [` + parent + `, ` + other + `]}`)
	f.settle(apply.Updated, intent)
	assert.Equal(t, []metav1.OwnerReference{{APIVersion: "other.test/v1", Kind: "Parent", Name: "p", UID: "2"}}, f.live().GetOwnerReferences())
}

func TestIfVersionWritesOnlyOverWhatWasRead(t *testing.T) {
	f := newFixture(t)
	at := func(version, document string) apply.Intent {
		return apply.Intent{Object: f.object(document), IfVersion: &version}
	}
	first := f.expect(apply.Created, 1, at("", `spec: {size: 1}`)).Object
	f.expect(apply.Conflict, 1, at("", `spec: {size: 2}`))
	second := f.expect(apply.Updated, 1, at(first.GetResourceVersion(), `spec: {size: 2}`)).Object
	f.expect(apply.Conflict, 0, at(first.GetResourceVersion(), `spec: {size: 3}`))

	f.user.Remove(second)
	f.expect(apply.Conflict, 0, at(second.GetResourceVersion(), `spec: {size: 3}`))
}

func TestWhatWasJustReadIsNotReadAgainNorOverwrittenIfOutdated(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`spec: {size: 1}`)
	intent.JustRead = f.expect(apply.Created, 1, intent).Object
	f.traffic.Reads.Store(0)
	f.expect(apply.Unchanged, 0, intent)
	assert.Zero(t, f.traffic.Reads.Load())

	f.edit(`spec: {size: 2}`)
	intent.Object = f.object(`spec: {size: 3}`)
	f.expect(apply.Conflict, 1, intent)
}

func TestARepairSurvivesAWriteOfTheStatus(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`spec: {size: 1, colour: red}`)
	f.settle(apply.Created, intent)
	f.edit(`spec: {size: 2}`)
	f.traffic.BeforeNextWrite(func() { f.edit(`status: {seen: 2}`) })
	f.expect(apply.Updated, 2, intent)

	f.edit(`spec: {size: 2}`)
	f.traffic.BeforeNextWrite(func() { f.edit(`spec: {size: 3}`) })
	f.expect(apply.Conflict, 1, intent)
}

func TestATerminatingObjectIsLeftAloneAndMadeAgain(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`spec: {size: 1}`)
	obj := f.settle(apply.Created, intent).Object
	f.edit(`metadata: {finalizers: [keelson.test/hold]}`)
	assert.Equal(t, apply.Terminating, f.delete(obj))
	f.expect(apply.Terminating, 0, intent)

	f.traffic.Writes.Store(0)
	assert.Equal(t, apply.Terminating, f.delete(f.live()))
	assert.Zero(t, f.traffic.Writes.Load(), "a deletion is requested once")

	f.edit(`metadata: {finalizers: null}`)
	f.settle(apply.Created, intent)
}

func TestDeleteSparesALaterObjectOfTheSameName(t *testing.T) {
	f := newFixture(t)
	first := f.user.Make(f.object(`{}`))
	assert.Equal(t, apply.Gone, f.delete(first))
	assert.Equal(t, apply.Gone, f.delete(first), "an object that is gone")
	assert.Equal(t, apply.Gone, f.delete(apitest.NewKind().Object(t, "w", `{}`)), "a kind that does not exist")

	second := f.user.Make(f.object(`{}`))
	assert.Equal(t, apply.Conflict, f.delete(first))
	assert.Equal(t, second, f.live())
}

func TestAFightIsDampedAndNamesTheRival(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`metadata: {labels: {keelson.dev/owner: op, app: ours}}`)
	f.settle(apply.Created, intent)
	for range 3 {
		f.edit(`metadata: {labels: {app: theirs}}`)
		assert.Nil(t, f.expect(apply.Updated, 1, intent).Contest)
	}

	f.edit(`metadata: {labels: {app: theirs}}`)
	held := f.expect(apply.Held, 0, intent)
	assert.Positive(t, held.RetryAfter)
	require.NotNil(t, held.Contest)
	assert.Equal(t, "field manager kubectl keeps changing label app of Widget default/"+f.name, held.Contest.String())

	apitest.Eventually(t, "the repair is due", func() bool {
		result, err := f.Apply(t.Context(), intent)
		return err == nil && result.Outcome == apply.Updated
	})
	assert.Equal(t, "ours", f.live().GetLabels()["app"])
	assert.Equal(t, held.Contest, f.expect(apply.Unchanged, 0, intent).Contest, "one repair does not end the fight")
}

func TestADefaultIsNoRival(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`spec: {size: 1}`)
	intent.Whole = []string{"spec"}
	f.expect(apply.Created, 2, intent)
	assert.Nil(t, newFixture(t).expect(apply.Unchanged, 0, intent).Contest, "as after a restart")

	f.edit(`spec: {mode: manual, colour: red}`)
	f.settle(apply.Updated, intent)
	f.assertSpec(`{size: 1, mode: auto}`)
}

func TestAFieldThatWeNoLongerWantGoes(t *testing.T) {
	f := newFixture(t)
	f.settle(apply.Created, f.intent(`spec: {size: 1, old: a, nested: {old: b}, items: [{name: a, old: c}], lent: d}`))
	f.edit(`spec: {colour: red, nested: {theirs: e}}`)
	intent := f.intent(`spec: {size: 1, items: [{name: a}]}`)
	intent.Released = []string{"spec.lent"}
	newFixture(t).settle(apply.Updated, intent)
	f.assertSpec(`{size: 1, mode: auto, colour: red, nested: {theirs: e}, items: [{name: a}], lent: d}`)
}

func TestARivalThatDeletesIsNamed(t *testing.T) {
	f := newFixture(t)
	intent := f.intent(`spec: {size: 1}`)
	for range 3 {
		f.user.Remove(f.expect(apply.Created, 1, intent).Object)
	}
	assert.Equal(t, "another writer keeps deleting Widget default/"+f.name, f.expect(apply.Held, 0, intent).Contest.String())
}
