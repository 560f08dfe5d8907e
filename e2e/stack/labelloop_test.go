package stack

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
)

const managedBy = "app.kubernetes.io/managed-by"

func TestLabelLoop(t *testing.T) {
	t.Parallel()

	t.Run("SSP and CDI share DataSources in peace", func(t *testing.T) {
		s := installed(t)
		for _, step := range []struct{ patch, owner string }{
			{`{spec: {enableCommonBootImageImport: true}}`, "cdi-controller"},
			{`{spec: {enableCommonBootImageImport: false}}`, "ssp-operator"},
			{`{spec: {enableCommonBootImageImport: true}}`, "cdi-controller"},
		} {
			s.edit(step.patch)
			harness.WaitFor(s.Cluster, dataSource("fedora"), func(t *assert.CollectT, ds *cdiv1.DataSource) {
				assert.Equal(t, step.owner, ds.Labels[managedBy])
			})
			s.AssertQuiet(ssp(), dataSource("fedora"))
			s.waitUntil(is(contested, no))
		}
	})

	for name, tc := range map[string]struct {
		object      client.Object
		name, owner string
	}{
		"an outsider fights SSP": {dataSource("rhel9"), "DataSource kubevirt-os-images/rhel9", "ssp-operator"},
		"an outsider fights CDI": {dataSource("fedora"), "DataSource kubevirt-os-images/fedora", "cdi-controller"},
		"an outsider fights HCO": {ssp(), "SSP kubevirt-hyperconverged/ssp-kubevirt-hyperconverged", "hco-operator"},
	} {
		t.Run(name, func(t *testing.T) {
			s := installed(t)
			s.Settle()
			before, mark := s.waitHealthy(), s.Mark()

			fight, stop := context.WithTimeout(t.Context(), 30*time.Second)
			defer stop()
			over := make(chan error, 1)
			go func() { over <- s.takeLabelBack(fight, tc.object) }()

			s.waitUntil(is(contested, yes, tc.name, "label "+managedBy, "field manager outsider"))
			s.waitDiagnosed(tc.name, "stop outsider from writing")
			require.NoError(t, <-over)
			writes := s.WritesSince(mark)
			t.Logf("%d writes in 30 s", len(writes))
			assert.LessOrEqual(t, len(writes), 15, "%s", writes)
			s.waitUntil(is(contested, yes))

			harness.WaitFor(s.Cluster, tc.object, func(t *assert.CollectT, obj client.Object) {
				assert.Equal(t, tc.owner, obj.GetLabels()[managedBy])
			})
			after := s.waitUntil(is(contested, no))
			assert.Equal(t, meta.FindStatusCondition(before.Status.Conditions, available), meta.FindStatusCondition(after.Status.Conditions, available))
			s.assertQuiet()
		})
	}
}

// takeLabelBack overwrites managed-by the moment that a watch shows anyone else's value, until ctx ends.
func (s stack) takeLabelBack(ctx context.Context, obj client.Object) error {
	gvk, err := s.Client.GroupVersionKindFor(obj)
	if err != nil {
		return err
	}
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	watcher, err := s.Client.Watch(ctx, list, client.InNamespace(obj.GetNamespace()), client.MatchingFields{"metadata.name": obj.GetName()})
	if err != nil {
		return err
	}
	defer watcher.Stop()

	strike := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"`+managedBy+`": "outsider"}}}`))
	for event := range watcher.ResultChan() {
		if seen, ok := event.Object.(client.Object); ok && seen.GetLabels()[managedBy] != "outsider" {
			if err := s.Client.Patch(ctx, obj.DeepCopyObject().(client.Object), strike, client.FieldOwner("outsider")); err != nil && ctx.Err() == nil {
				return err
			}
		}
	}
	return nil
}
