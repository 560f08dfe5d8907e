package importcron

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/gate"
)

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func newCron(digest string) *cdiv1.DataImportCron {
	cron := &cdiv1.DataImportCron{ObjectMeta: metav1.ObjectMeta{
		Name: "cron", UID: "uid", Annotations: map[string]string{cdiv1.AnnotationSourceDesiredDigest: digest},
	}}
	cron.Spec.ManagedDataSource = "os"
	cron.Spec.Template.Spec.Source = &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://host/os"}}
	return cron
}

func ownedMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: name, ResourceVersion: "7",
		Labels: map[string]string{cdiv1.LabelDataImportCron: "cron"}, Annotations: map[string]string{},
	}
}

// importName makes the name of an import of a single hex digit, and leaves any other as it is.
func importName(name string) string {
	if len(name) > 1 {
		return name
	}
	return "os-00000000000" + name
}

// pending returns an import with no storage yet, last used the given number of hours ago.
func pending(name string, age int) image {
	name = importName(name)
	i := image{name, &cdiv1.DataVolume{ObjectMeta: ownedMeta(name)}, &corev1.PersistentVolumeClaim{ObjectMeta: ownedMeta(name)}}
	i.volume.Annotations[cdiv1.AnnotationLastUseTime] = now.Add(-time.Duration(age) * time.Hour).Format(time.RFC3339Nano)
	i.claim.Annotations[cdiv1.AnnotationCreatedForDataVolume] = "uid"
	i.claim.Status.Phase = corev1.ClaimPending
	return i
}

func finished(name string, age int) image {
	i := pending(name, age)
	i.volume.Status.Phase, i.claim.Status.Phase = cdiv1.DataVolumeSucceeded, corev1.ClaimBound
	i.claim.Annotations[cdiv1.AnnotationPopulatedFor] = i.name
	return i
}

func publishing(name string) *cdiv1.DataSource {
	source := &cdiv1.DataSource{ObjectMeta: ownedMeta("os")}
	source.Spec.Source.PVC = &cdiv1.Reference{Name: importName(name)}
	return source
}

func TestGarbage(t *testing.T) {
	const digest, current = "sha256:aaaaaaaaaaaa", "os-aaaaaaaaaaaa"
	history := func(newest image) []image {
		return []image{finished("c", 3), newest, finished("a", 1), finished("b", 2)}
	}
	usersClaim, takenBack := finished("d", 1), finished("e", 1)
	delete(usersClaim.claim.Annotations, cdiv1.AnnotationCreatedForDataVolume)
	takenBack.volume.Labels = nil

	for name, tt := range map[string]struct {
		keep      *int32
		policy    cdiv1.GarbageCollect
		published string
		images    []image
		want      string
	}{
		"three stay by default":         {published: current, images: history(finished(current, 0)), want: "c"},
		"zero keeps the current image":  {keep: new(int32(0)), published: current, images: history(finished(current, 9)), want: "a b c"},
		"and the one still published":   {keep: new(int32(0)), published: "b", images: history(finished(current, 0)), want: "a c"},
		"nothing before a success":      {keep: new(int32(0)), published: "a", images: history(pending(current, 0))},
		"but an empty, superseded one":  {images: []image{pending(current, 0), pending("a", 1)}, want: "a"},
		"never":                         {keep: new(int32(0)), policy: cdiv1.GarbageCollectNever, images: history(finished(current, 0))},
		"a user's claim is spared":      {keep: new(int32(0)), images: []image{finished(current, 0), usersClaim}, want: "d (claim spared)"},
		"a user's copy is whole":        {keep: new(int32(0)), images: []image{finished(current, 0), finished("copy", 1), pending("empty-copy", 1)}},
		"an unlabelled volume is whole": {keep: new(int32(0)), images: []image{finished(current, 0), takenBack}},
	} {
		seen := observation{cron: newCron(digest), dataSource: publishing(tt.published), images: tt.images}
		seen.cron.Spec.ImportsToKeep, seen.cron.Spec.GarbageCollect = tt.keep, tt.policy

		var got []string
		for _, removal := range decide(seen, gate.Installation{}, now).removals {
			got = append(got, strings.TrimPrefix(removal.volume.Name, importName("")))
			if removal.sparesClaim && removal.claim == nil {
				got = append(got, "(claim spared)")
			}
		}
		assert.Equal(t, tt.want, strings.Join(got, " "), name)
	}
}

func TestTheCleanupLabelIsSetButNeverRemoved(t *testing.T) {
	for policy, added := range map[cdiv1.RetentionPolicy]bool{cdiv1.RetainNone: true, cdiv1.RetainAll: false} {
		seen := observation{cron: newCron(""), dataSource: publishing("")}
		seen.cron.Spec.RetentionPolicy = policy

		intents := decide(seen, gate.Installation{}, now).intents
		require.Len(t, intents, 1, policy)
		assert.Equal(t, added, provenance.DataSourceGoesWithCron(intents[0].Object), policy)
		assert.Empty(t, intents[0].RemovedLabels, policy)
		assert.Equal(t, "7", *intents[0].IfVersion, policy)
		assert.Empty(t, intents[0].Whole, "%s: with no image, the source is not ours", policy)
	}
}

func TestUseTimeSettles(t *testing.T) {
	for name, other := range map[string]image{"going back": finished("other", 1), "a clock that is behind": finished("other", -1)} {
		chosen := finished("chosen", 2)
		w := writer{observation: observation{images: []image{chosen, other}}}

		used := w.useTime(chosen, now)
		chosen.volume.Annotations[cdiv1.AnnotationLastUseTime] = used
		assert.True(t, chosen.lastUse().After(other.lastUse()), name)
		assert.Equal(t, used, w.useTime(chosen, now.Add(24*time.Hour)), name)
	}
}
