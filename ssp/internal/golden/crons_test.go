package golden

import (
	"testing"

	"github.com/stretchr/testify/assert"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/ssp/internal/operand"
)

func TestWantCron(t *testing.T) {
	const digest = "sha256:current"

	for name, tc := range map[string]struct {
		edit     func(*template)
		replaced bool
		digest   string
	}{
		"unchanged":                  {func(*template) {}, false, digest},
		"a label":                    {func(t *template) { t.Labels = map[string]string{"a": "b"} }, false, digest},
		"a size spelled another way": {func(t *template) { t.Spec.Template.Spec.Storage = storage("1073741824") }, false, digest},
		"defaults spelled out": {func(t *template) {
			t.Spec.GarbageCollect, t.Spec.RetentionPolicy, t.Spec.ImportsToKeep = "Outdated", "All", new(int32(3))
			t.Spec.Template.Kind, t.Spec.Template.Spec.Source.Registry.PullMethod = "DataVolume", "pod"
		}, false, digest},
		"no imports to keep": {func(t *template) { t.Spec.ImportsToKeep = new(int32(0)) }, true, digest},
		"the schedule":       {func(t *template) { t.Spec.Schedule = "@hourly" }, true, digest},
		"the size":           {func(t *template) { t.Spec.Template.Spec.Storage = storage("2Gi") }, true, digest},
		"the name":           {func(t *template) { t.Name = "renamed" }, true, digest},
		"the source":         {func(t *template) { t.Spec.Template.Spec.Source.Registry.URL += ":next" }, true, ""},
		"a digest of its own": {func(t *template) {
			t.Annotations = map[string]string{cdiv1.AnnotationSourceDesiredDigest: "sha256:pinned"}
		}, false, "sha256:pinned"},
	} {
		t.Run(name, func(t *testing.T) {
			observed := running()
			live := cronIn(observed, fedoraCron)
			live.Annotations[cdiv1.AnnotationSourceDesiredDigest] = digest

			cron := cronFrom(fedoraTemplate(tc.edit))
			want := wantCron(cron, []operand.Ref{fedoraCron}, observed, cdiState{})

			assert.Equal(t, tc.digest, cron.Annotations[cdiv1.AnnotationSourceDesiredDigest])
			if tc.replaced {
				assert.Len(t, want.Replaces, 1)
			} else {
				assert.Empty(t, want.Replaces)
				assert.Equal(t, live.Spec, cron.Spec, "the server would refuse another spelling")
			}
		})
	}
}

func TestACronThatAdmissionRewroteIsKept(t *testing.T) {
	stored := cronFrom(fedoraTemplate())
	wantCron(stored, nil, nil, cdiState{})
	stored.Spec.Template.Spec.Source.Registry.URL = "docker://mirror.example/fedora"
	observed := operand.Observed{fedoraCron: ours(stored)}

	assert.Empty(t, wantCron(cronFrom(fedoraTemplate()), []operand.Ref{fedoraCron}, observed, cdiState{}).Replaces)
	assert.NotEmpty(t, wantCron(cronFrom(fedoraTemplate(func(t *template) { t.Spec.Schedule = "@hourly" })), []operand.Ref{fedoraCron}, observed, cdiState{}).Replaces)
}
