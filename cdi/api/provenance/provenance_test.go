package provenance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/workloads"
)

func TestFateOf(t *testing.T) {
	volume := metav1.OwnerReference{APIVersion: cdiv1.GroupVersion.String(), Kind: "DataVolume", UID: "owner"}
	other := metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap"}
	pvc := func(madeFor string, owners ...metav1.OwnerReference) *metav1.ObjectMeta {
		return &metav1.ObjectMeta{Annotations: map[string]string{cdiv1.AnnotationCreatedForDataVolume: madeFor}, OwnerReferences: owners}
	}
	forCleanup := func(pvc *metav1.ObjectMeta) *metav1.ObjectMeta {
		pvc.Name, pvc.Labels = "fedora-0123456789ab", map[string]string{
			cdiv1.LabelDataImportCron: "fedora", cdiv1.LabelDataImportCronCleanup: "true", workloads.ImageLabel: workloads.ImageProof("", "fedora"),
		}
		return pvc
	}
	renamed, moved, released := forCleanup(pvc("owner", volume)), forCleanup(pvc("owner", volume)), forCleanup(pvc("owner", volume))
	renamed.Name, moved.Namespace = "myos-0123456789ab", "elsewhere"
	// Release 0.1.0 noted the UID in place of the label.
	released.UID, released.Annotations[workloads.SeenAsAnnotation] = "uid", "uid"
	delete(released.Labels, workloads.ImageLabel)

	for name, tt := range map[string]struct {
		pvc                *metav1.ObjectMeta
		volumeExists       bool
		blocking, removing Fate
	}{
		"unrelated":                  {pvc("", other), false, Untouched, Untouched},
		"made for its volume":        {pvc("owner", volume), true, Released, Deleted},
		"its volume was deleted":     {pvc("owner", volume), false, Deleted, Deleted},
		"another owner holds it":     {pvc("owner", volume, other), false, Released, Deleted},
		"orphaned on purpose":        {pvc("owner"), false, Untouched, Untouched},
		"orphaned, then adopted":     {pvc("earlier", volume), true, Released, Released},
		"adopted":                    {pvc("", volume), true, Released, Released},
		"a renamed copy":             {renamed, true, Released, Deleted},
		"a copy elsewhere":           {moved, true, Released, Deleted},
		"an import of release 0.1.0": {released, true, Deleted, Deleted},
		"its namespace holds it":     {pvc("owner", volume, metav1.OwnerReference{Kind: "Namespace"}), false, Deleted, Deleted},
		"an import":                  {forCleanup(pvc("owner", volume)), true, Deleted, Deleted},
		"a user's, used as an image": {forCleanup(pvc("", volume)), true, Released, Released},
	} {
		assert.Equal(t, tt.blocking, FateOf(tt.pvc, tt.volumeExists, ""), name)
		assert.Equal(t, tt.removing, FateOf(tt.pvc, tt.volumeExists, api.RemoveWorkloads), name)
		if tt.pvc.Labels != nil {
			assert.Equal(t, Released, FateInRepair(tt.pvc, tt.volumeExists, api.RemoveWorkloads), name)
		}
	}
}
