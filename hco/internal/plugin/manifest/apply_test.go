package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/hco/api/v1beta1"
)

func TestAFileIsAppliedAsKubectlWould(t *testing.T) {
	timeout := func(hc *v1beta1.HyperConverged) any { return *hc.Spec.LiveMigrationConfig.CompletionTimeoutPerGiB }
	class := func(hc *v1beta1.HyperConverged) any { return hc.Spec.ScratchSpaceStorageClass }
	note := func(hc *v1beta1.HyperConverged) any { return hc.Annotations["note"] }
	const set = `{scratchSpaceStorageClass: fast}`
	for name, tc := range map[string]struct {
		liveHead, live, lastApplied, file string
		field                             func(*v1beta1.HyperConverged) any
		want                              any
	}{
		"a default of v1 stays":            {headV1, `{}`, `{"spec": {}}`, `{}`, timeout, int64(20)},
		"a default of v1beta1 stays":       {head, `{}`, `{"spec": {}}`, `{}`, timeout, int64(150)},
		"what a patch has set stays":       {head, set, `{"spec": {}}`, `{}`, class, "fast"},
		"also with no apply before":        {head, set, ``, `{}`, class, "fast"},
		"what the last apply set goes":     {head, set, `{"spec": {"scratchSpaceStorageClass": "fast"}}`, `{}`, class, ""},
		"null removes":                     {head, set, ``, `{scratchSpaceStorageClass: null}`, class, ""},
		"the file wins":                    {head, set, ``, `{scratchSpaceStorageClass: slow}`, class, "slow"},
		"another's annotation stays":       {head, `{}`, `{"metadata": {"annotations": {"old": "a"}}}`, `{}`, note, "kept"},
		"the last apply's annotation goes": {head, `{}`, `{"metadata": {"annotations": {"note": "kept"}}}`, `{}`, note, ""},
	} {
		t.Run(name, func(t *testing.T) {
			before, err := Read(strings.NewReader(tc.liveHead + "spec: " + tc.live))
			require.NoError(t, err)
			live, err := before.AppliedTo(nil)
			require.NoError(t, err)
			live.SetAnnotations(map[string]string{"note": "kept", corev1.LastAppliedConfigAnnotation: tc.lastApplied})

			file, err := Read(strings.NewReader(head + "spec: " + tc.file))
			require.NoError(t, err)
			applied, err := file.AppliedTo(live)
			require.NoError(t, err)
			hc, err := AsStored(applied, tc.liveHead == headV1)
			require.NoError(t, err)
			assert.EqualValues(t, tc.want, tc.field(hc.HyperConverged))
		})
	}
}
