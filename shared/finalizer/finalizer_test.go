package finalizer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/internal/cachetest"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/timing"
)

func TestMain(m *testing.M) { apitest.Main(m) }

const ours, older, theirs = "a.test/ours", "a.test/older", "b.test/theirs"

// fixture is an object with finalizers, and an operator that has just read it.
type fixture struct {
	t       *testing.T
	user    apitest.User
	obj     *unstructured.Unstructured
	traffic *apitest.Traffic
	writer  *pass.Writer
}

func newFixture(t *testing.T, finalizers ...string) fixture {
	config, traffic := apitest.Observe(t)
	user, obj := apitest.NewUser(t, "kubectl"), apitest.ConfigMap.Object(t, apitest.Name(), `{}`)
	obj.SetFinalizers(finalizers)
	writer, err := pass.NewWriter(pass.Options{Client: cachetest.New(t, config), Owner: ownership.Owner{FieldManager: "op"}, Timings: timing.Default()})
	require.NoError(t, err)
	return fixture{t, user, user.Make(obj), traffic, writer}
}

func (f fixture) begin() (*pass.Pass, *pass.Primary) {
	return f.writer.Begin(reconcile.Request{}), &pass.Primary{Kind: kube.ConfigMap, Stored: f.user.Fetch(f.obj)}
}

func (f fixture) add(olderNames ...string) bool {
	p, primary := f.begin()
	return finalizer.Add(f.t.Context(), p, primary, ours, olderNames...)
}

func (f fixture) remove(names ...string) bool {
	p, primary := f.begin()
	return finalizer.Remove(f.t.Context(), p, primary, names...)
}

func TestAddReplacesOlderNamesInOneWrite(t *testing.T) {
	f := newFixture(t, older, theirs)
	for range 2 {
		require.True(t, f.add(older))
	}
	assert.Equal(t, []string{theirs, ours}, f.user.Fetch(f.obj).GetFinalizers())
	assert.EqualValues(t, 1, f.traffic.Writes.Load())
}

func TestAddLeavesATerminatingObjectAlone(t *testing.T) {
	f := newFixture(t, older)
	f.user.Remove(f.obj)
	require.True(t, f.add(older))
	assert.Zero(t, f.traffic.Writes.Load())
}

func TestRemoveLetsTheObjectGo(t *testing.T) {
	f := newFixture(t, ours, older)
	f.user.Remove(f.obj)
	p, outdated := f.begin()
	require.True(t, f.remove(ours, older))
	f.user.AwaitGone(f.obj)
	assert.True(t, finalizer.Remove(t.Context(), p, outdated, ours), "an object that is gone")
}

func TestAConcurrentWritersFinalizerSurvives(t *testing.T) {
	for name, tc := range map[string]struct {
		write func(fixture) bool
		after []string
	}{
		"Add":    {func(f fixture) bool { return f.add() }, []string{older, theirs, ours}},
		"Remove": {func(f fixture) bool { return f.remove(older) }, []string{theirs}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, older)
			f.traffic.BeforeNextWrite(func() { f.user.Edit(f.obj, `metadata: {finalizers: [`+older+`, `+theirs+`]}`) })
			assert.False(t, tc.write(f))
			require.True(t, tc.write(f))
			assert.Equal(t, tc.after, f.user.Fetch(f.obj).GetFinalizers())
		})
	}
}

func TestADeletionDoesNotOvertakeAFinalizer(t *testing.T) {
	f := newFixture(t)
	require.True(t, f.add())
	assert.True(t, apierrors.IsConflict(f.user.Delete(t.Context(), f.obj, finalizer.DeletePreconditions(f.obj))))

	guarded := f.user.Fetch(f.obj)
	f.user.Edit(f.obj, `data: {edited: since}`)
	assert.NoError(t, f.user.Delete(t.Context(), f.obj, finalizer.DeletePreconditions(guarded)), "any other change is no obstacle")
}
