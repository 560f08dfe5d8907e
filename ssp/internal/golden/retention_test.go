package golden

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/ssp/api/retention"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

// The warnings are true only if the rule that they go by ends just the crons that a plan lets go.
func TestTheRuleAndThePlanAgreeOnWhatAnEditEnds(t *testing.T) {
	both := fedoraTemplate(builtFor("amd64,arm64"))
	elsewhere := func(t *template) { t.Namespace = "elsewhere" }
	held := func(t *template) { t.Annotations = map[string]string{sspv1.AnnotationHeld: "a mistake"} }
	switchedOff := multiArch(fedoraTemplate())
	switchedOff.SSP.Spec.EnableMultipleArchitectures = nil

	for name, tc := range map[string]struct {
		before, after operand.Input
		ended         []string
	}{
		"no edit":               {input(fedoraTemplate()), input(fedoraTemplate()), nil},
		"a removal":             {input(fedoraTemplate()), input(), []string{"fedora-cron"}},
		"another name":          {input(fedoraTemplate()), input(fedoraTemplate(func(t *template) { t.Name = "new" })), nil},
		"another DataSource":    {input(fedoraTemplate()), input(fedoraTemplate(func(t *template) { t.Spec.ManagedDataSource = "new" })), nil},
		"another namespace":     {input(fedoraTemplate()), input(fedoraTemplate(elsewhere)), []string{"fedora-cron"}},
		"a held template":       {input(fedoraTemplate()), input(fedoraTemplate(elsewhere, held)), nil},
		"the mode goes on":      {input(fedoraTemplate()), multiArch(both), nil},
		"an architecture goes":  {multiArch(both), multiArch(fedoraTemplate(builtFor("amd64"))), []string{"fedora-cron-arm64"}},
		"the mode goes off":     {multiArch(both), switchedOff, []string{"fedora-cron-arm64"}},
		"no architecture stays": {multiArch(both), multiArch(fedoraTemplate(builtFor("ppc64le"))), []string{"fedora-cron-amd64", "fedora-cron-arm64"}},
	} {
		t.Run(name, func(t *testing.T) {
			observed := operand.Observed{operand.Namespace.Ref("", "elsewhere"): &metav1.PartialObjectMetadata{}}
			for _, want := range Images.Plan(tc.before, observed).Wants {
				observed[want.Ref()] = want.Object
			}
			// These take a pass more: an alias is made after its target, and a DataSource is taken back before its cron goes.
			for _, in := range []operand.Input{tc.before, tc.after} {
				for _, want := range Images.Plan(in, observed).Wants {
					if want.Kind == operand.DataSource {
						observed[want.Ref()] = want.Object
					}
				}
			}
			claims := Images.Plan(tc.after, observed).Claims()

			var ended, pruned []string
			for _, ref := range observed.Ours(operand.DataImportCron) {
				if retention.Ends(tc.after.SSP.Spec, cronIn(observed, ref)) {
					ended = append(ended, ref.Name)
				}
				if !slices.Contains(claims, ref) {
					pruned = append(pruned, ref.Name)
				}
			}
			assert.Equal(t, tc.ended, ended, "by the rule")
			assert.Equal(t, tc.ended, pruned, "by the plan")
		})
	}
}

func TestOnlyThePolicyNoneRetires(t *testing.T) {
	assert.False(t, retention.Retires(input().SSP.Spec, wantedCron()))
	assert.True(t, retention.Retires(input().SSP.Spec, wantedCron(retaining(cdiv1.RetainNone))))
	assert.True(t, retention.Retires(input().SSP.Spec, cronFrom(fedoraTemplate(retaining(cdiv1.RetainNone)))), "an older release's cron has it in its spec")
}
