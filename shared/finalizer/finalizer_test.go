package finalizer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }

const ours, older, theirs = "a.test/ours", "a.test/older", "b.test/theirs"

func setUp(t *testing.T, finalizers ...string) (client.Client, *apitest.Traffic, apitest.User, *unstructured.Unstructured) {
	config, traffic := apitest.Observe(t)
	user, obj := apitest.NewUser(t, "kubectl"), apitest.ConfigMap.Object(t, apitest.Name(), `{}`)
	obj.SetFinalizers(finalizers)
	return apitest.Client(t, config), traffic, user, user.Make(obj)
}

func TestEnsureReplacesOlderNamesInOneWrite(t *testing.T) {
	c, traffic, user, obj := setUp(t, older, theirs)
	for range 2 {
		require.NoError(t, finalizer.Ensure(t.Context(), c, obj, ours, older))
	}
	assert.Equal(t, []string{theirs, ours}, user.Fetch(obj).GetFinalizers())
	assert.EqualValues(t, 1, traffic.Writes.Load())
}

func TestEnsureLeavesATerminatingObjectAlone(t *testing.T) {
	c, traffic, user, obj := setUp(t, older)
	user.Remove(obj)
	require.NoError(t, finalizer.Ensure(t.Context(), c, user.Fetch(obj), ours, older))
	assert.Zero(t, traffic.Writes.Load())
}

func TestRemoveLetsTheObjectGo(t *testing.T) {
	c, _, user, obj := setUp(t, ours, older)
	user.Remove(obj)
	obj = user.Fetch(obj)
	require.NoError(t, finalizer.Remove(t.Context(), c, obj.DeepCopy(), ours, older))
	user.AwaitGone(obj)
	assert.NoError(t, finalizer.Remove(t.Context(), c, obj, ours), "an object that is gone")
}

func TestAConcurrentWritersFinalizerSurvives(t *testing.T) {
	for _, tc := range []struct {
		name  string
		write func(client.Client, client.Object) error
		after []string
	}{
		{"Ensure", func(c client.Client, obj client.Object) error { return finalizer.Ensure(t.Context(), c, obj, ours) }, []string{older, theirs, ours}},
		{"Remove", func(c client.Client, obj client.Object) error { return finalizer.Remove(t.Context(), c, obj, older) }, []string{theirs}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c, traffic, user, obj := setUp(t, older)
			traffic.BeforeNextWrite(func() { user.Edit(obj, `metadata: {finalizers: [`+older+`, `+theirs+`]}`) })
			assert.True(t, apierrors.IsConflict(tc.write(c, obj)))
			assert.Equal(t, []string{older}, obj.GetFinalizers(), "the caller's copy does not claim a write that failed")

			require.NoError(t, tc.write(c, user.Fetch(obj)))
			assert.Equal(t, tc.after, user.Fetch(obj).GetFinalizers())
		})
	}
}
