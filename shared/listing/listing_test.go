package listing_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/listing"
)

func TestMain(m *testing.M) { apitest.Main(m) }

func TestEveryPageIsReadButNoneInAdvance(t *testing.T) {
	user, widget := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	config, traffic := apitest.Observe(t)
	live, kind := apitest.Client(t, config), schema.GroupVersionKind(widget)

	all, err := listing.All(t.Context(), live, kind)
	require.NoError(t, err)
	assert.Empty(t, all, "a kind that is not served")

	user.Install(widget)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		user.Make(widget.Object(t, name, `{}`))
	}
	all, err = listing.All(t.Context(), live, kind, client.Limit(2))
	require.NoError(t, err)
	var names []string
	for _, obj := range all {
		names = append(names, obj.Kind+" "+obj.Name)
	}
	assert.Equal(t, []string{"Widget a", "Widget b", "Widget c", "Widget d", "Widget e"}, names)

	traffic.Reads.Store(0)
	for range listing.Each(t.Context(), live, kind, client.Limit(2)) {
		break
	}
	assert.EqualValues(t, 1, traffic.Reads.Load())
}

func TestRefreshReturnsWhatIsStoredNow(t *testing.T) {
	user := apitest.NewUser(t, "kubectl")
	edited := user.Make(apitest.ConfigMap.Object(t, apitest.Name(), `data: {key: old}`))
	removed := user.Make(apitest.ConfigMap.Object(t, apitest.Name(), `{}`))
	cached := &unstructured.UnstructuredList{Items: []unstructured.Unstructured{*removed.DeepCopy(), *edited.DeepCopy()}}
	user.Edit(edited, `data: {key: new}`)
	user.Remove(removed)

	current, err := listing.Refresh(t.Context(), user.Client, schema.GroupVersionKind(apitest.ConfigMap), cached)
	require.NoError(t, err)
	require.Len(t, current, 1)
	assert.Equal(t, map[string]any{"key": "new"}, current[0].Object["data"])
}
