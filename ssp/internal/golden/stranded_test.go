package golden

import (
	"testing"

	"github.com/stretchr/testify/assert"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

func TestAnUninstallDeletesOnlyWhatTheSpecAndTheLabelsAgreeOn(t *testing.T) {
	none, all := fedoraTemplate(retaining(cdiv1.RetainNone)), fedoraTemplate(retaining(cdiv1.RetainAll))
	held := fedoraTemplate(retaining(cdiv1.RetainNone), func(t *template) { t.Annotations = map[string]string{sspv1.AnnotationHeld: "a mistake"} })
	for name, tc := range map[string]struct {
		templates []template
		volume    string
		labelled  cdiv1.RetentionPolicy
		deleted   bool
	}{
		"an import":                 {[]template{none}, currentImport, cdiv1.RetainNone, true},
		"a copy":                    {[]template{none}, usersCopy, cdiv1.RetainNone, false},
		"one labelled to stay":      {[]template{none}, currentImport, cdiv1.RetainAll, false},
		"a template that retains":   {[]template{all}, currentImport, cdiv1.RetainNone, false},
		"templates that disagree":   {[]template{all, none}, currentImport, cdiv1.RetainNone, false},
		"a template with a mistake": {[]template{held}, currentImport, cdiv1.RetainNone, false},
		"no template":               {nil, currentImport, cdiv1.RetainNone, false},
	} {
		volume := part(operand.PVC, tc.volume)
		volume.Labels[workloads.RetentionLabel] = string(tc.labelled)
		assert.Equal(t, tc.deleted, DisposablesOf(input(tc.templates...)).Includes(volume), name)
	}
}
