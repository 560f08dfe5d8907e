package kube_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/kube"
)

func TestMain(m *testing.M) { apitest.Main(m) }

func TestEveryPageIsReadButNoneInAdvance(t *testing.T) {
	user, widget := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	config, traffic := apitest.Observe(t)
	live, kind := apitest.Client(t, config), kube.KindOf(schema.GroupVersionKind(widget))

	all, err := kube.Collect(kube.Each(t.Context(), live, kind))
	require.NoError(t, err)
	assert.Empty(t, all, "a kind that is not installed")

	user.Install(widget)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		user.Make(widget.Object(t, name, `{}`))
	}
	all, err = kube.Collect(kube.Each(t.Context(), live, kind, client.Limit(2)))
	require.NoError(t, err)
	var names []string
	for _, obj := range all {
		names = append(names, obj.Kind+" "+obj.Name)
	}
	assert.Equal(t, []string{"Widget a", "Widget b", "Widget c", "Widget d", "Widget e"}, names)

	traffic.Reads.Store(0)
	for range kube.Each(t.Context(), live, kind, client.Limit(2)) {
		break
	}
	assert.EqualValues(t, 1, traffic.Reads.Load())
}

func TestAKindThatDoesNotAnswerIsNotTakenForEmpty(t *testing.T) {
	user, widget := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	kind, crd := kube.KindOf(schema.GroupVersionKind(widget)), user.Install(widget)
	key := client.ObjectKeyFromObject(user.Make(widget.Object(t, "a", `{}`)))
	missing, err := kube.GetMetadata(t.Context(), user.Client, kind, client.ObjectKey{Namespace: key.Namespace, Name: "b"})
	require.NoError(t, err)
	assert.Nil(t, missing)

	require.NoError(t, user.Patch(t.Context(), crd,
		client.RawPatch(types.JSONPatchType, []byte(`[{"op": "replace", "path": "/spec/versions/0/served", "value": false}]`))))
	for name, live := range map[string]client.Reader{"a client that knew the kind": user.Client, "a new client": apitest.Client(t, apitest.Config(t))} {
		apitest.Eventually(t, name+" hears no answer", func() bool {
			_, listErr := kube.Collect(kube.Each(t.Context(), live, kind))
			_, getErr := kube.GetMetadata(t.Context(), live, kind, key)
			return errors.As(listErr, &kube.UnservedError{}) && errors.As(getErr, &kube.UnservedError{})
		})
	}
}
