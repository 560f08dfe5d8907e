package golden

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

func multiArch(templates ...template) operand.Input {
	in := input(templates...)
	in.SSP.Spec.EnableMultipleArchitectures = new(true)
	in.SSP.Spec.Cluster = &sspv1.Cluster{ControlPlaneArchitectures: []string{"amd64"}, WorkloadArchitectures: []string{"arm64", "amd64"}}
	return in
}

func builtFor(architectures string) func(*template) {
	return func(t *template) { t.Annotations = map[string]string{sspv1.AnnotationArchitectures: architectures} }
}

func custom(t *template) { t.Spec.ManagedDataSource = "custom" }

// rest carries out plans, in place of the controller, until the objects stop changing.
func rest(t *testing.T, in operand.Input, observed operand.Observed) (replaced []string) {
	t.Helper()
	for range 5 {
		plan := Images.Plan(in, observed)
		for _, want := range plan.Wants {
			for _, old := range want.Replaces {
				replaced = append(replaced, old.GetName())
				delete(observed, want.Kind.RefTo(old))
			}
			if dataSource, ok := want.Object.(*cdiv1.DataSource); ok && len(want.Whole) == 0 {
				dataSource.Spec.Source = sourceIn(observed, want.Ref())
			}
			observed[want.Ref()] = want.Object
		}
		for _, ref := range slices.Concat(observed.Ours(operand.DataImportCron), observed.Ours(operand.DataSource)) {
			if !slices.Contains(plan.Claims(), ref) {
				delete(observed, ref)
			}
		}
	}
	return replaced
}

// layout describes the crons, and the DataSources of one image.
func layout(observed operand.Observed, name string) string {
	var lines []string
	for _, ref := range observed.Ours(operand.DataImportCron) {
		lines = append(lines, ref.Name+" fills "+cronIn(observed, ref).Spec.ManagedDataSource)
	}
	for _, ref := range observed.Ours(operand.DataSource) {
		switch source := sourceIn(observed, ref); {
		case !strings.HasPrefix(ref.Name, name):
		case source.DataSource != nil:
			lines = append(lines, ref.Name+" is "+source.DataSource.Name)
		case source.PVC != nil:
			lines = append(lines, ref.Name+" has "+source.PVC.Name)
		}
	}
	return strings.Join(lines, ", ")
}

func TestSwitchingTheModeKeepsTheImage(t *testing.T) {
	const both = "fedora-cron-amd64 fills fedora-amd64, fedora-cron-arm64 fills fedora-arm64, fedora is fedora-amd64, fedora-amd64 has import"
	annotated := fedoraTemplate(builtFor("s390x, arm64,amd64"))

	for name, tc := range map[string]struct {
		template          template
		usersPVC, optsOut bool
		on, off           string
		replaced          []string
	}{
		"annotated": {
			template: annotated, replaced: []string{"fedora-cron", "fedora-cron-amd64"},
			on: both, off: "fedora-cron fills fedora, fedora has import",
		},
		"opted in over a PVC": {
			template: annotated, usersPVC: true, replaced: []string{"fedora-cron", "fedora-cron-amd64"},
			on: both, off: "fedora-cron fills fedora, fedora has import",
		},
		"a user's PVC": {
			template: annotated, usersPVC: true, optsOut: true,
			on: "fedora-cron-arm64 fills fedora-arm64, fedora is fedora-amd64, fedora-amd64 has fedora", off: "fedora has fedora",
		},
		"unannotated": {
			template: fedoraTemplate(), replaced: []string{"fedora-cron", "fedora-cron"},
			on:  "fedora-cron fills fedora-amd64, fedora is fedora-amd64, fedora-amd64 has import, fedora-arm64 has fedora-arm64",
			off: "fedora-cron fills fedora, fedora has import",
		},
		"a custom name": {
			template: fedoraTemplate(custom, builtFor("arm64")), replaced: []string{"fedora-cron", "fedora-cron-arm64"},
			on: "fedora-cron-arm64 fills custom-arm64, custom is custom-arm64, custom-arm64 has import", off: "fedora-cron fills custom, custom has import",
		},
		"a custom name, unannotated": {
			template: fedoraTemplate(custom),
			on:       "fedora-cron fills custom, custom has import", off: "fedora-cron fills custom, custom has import",
		},
		"a name with no room for a suffix": {
			template: fedoraTemplate(custom, builtFor("amd64"), func(t *template) { t.Name = strings.Repeat("x", 63) }),
			on:       strings.Repeat("x", 63) + " fills custom, custom has import", off: strings.Repeat("x", 63) + " fills custom, custom has import",
		},
	} {
		t.Run(name, func(t *testing.T) {
			cron, dataSource := ours(cronFrom(tc.template)), ours(fedoraSource(tc.template.Name))
			dataSource.Name, dataSource.Spec.Source.PVC = cron.Spec.ManagedDataSource, &cdiv1.Reference{Name: "import"}
			observed := operand.Observed{operand.DataImportCron.RefTo(cron): cron, dataSourceOf(cron): dataSource}
			if tc.usersPVC {
				observed[goldenPVCOf(fedora)] = &corev1.PersistentVolumeClaim{}
			}
			if tc.optsOut {
				delete(dataSource.Labels, cdiv1.LabelDataImportCron)
			}

			replaced := rest(t, multiArch(tc.template), observed)
			assert.Equal(t, tc.on, layout(observed, dataSource.Name))
			replaced = append(replaced, rest(t, input(tc.template), observed)...)
			assert.Equal(t, tc.off, layout(observed, dataSource.Name))
			assert.Equal(t, tc.replaced, replaced, "a cron that is pruned instead takes its imports with it")
		})
	}
}

func TestAVariantNamesItsArchitecture(t *testing.T) {
	plan := Images.Plan(multiArch(fedoraTemplate(builtFor("arm64"))), nil)

	want, found := wantFor(plan, operand.DataImportCron.Ref(fedora.Namespace, "fedora-cron-arm64"))
	require.True(t, found)
	cron := want.Object.(*cdiv1.DataImportCron)
	assert.Equal(t, "arm64", cron.Spec.Template.Spec.Source.Registry.Platform.Architecture)
	assert.Subset(t, cron.Labels, map[string]string{sspv1.LabelArchitecture: "arm64", aliasLabel: "fedora"})
	assert.NotContains(t, cron.Annotations, sspv1.AnnotationArchitectures)

	want, _ = wantFor(plan, variantOf(fedora, "arm64"))
	assert.Equal(t, "arm64", want.Object.GetLabels()[sspv1.LabelArchitecture])
}

func TestCheckArchitectures(t *testing.T) {
	for says, cluster := range map[string]*sspv1.Cluster{
		"spec.cluster: Required value: enableMultipleArchitectures":           nil,
		"at least one architecture":                                           {},
		`spec.cluster.controlPlaneArchitectures[0]: Unsupported value: ""`:    {ControlPlaneArchitectures: []string{""}},
		`spec.cluster.workloadArchitectures[1]: Unsupported value: "ppc64le"`: {WorkloadArchitectures: []string{"amd64", "ppc64le"}},
	} {
		in := multiArch()
		in.SSP.Spec.Cluster = cluster
		assert.ErrorContains(t, operand.CheckArchitectures(in.SSP.Spec).ToAggregate(), says)

		plan := Images.Plan(in, running())
		assert.ElementsMatch(t, []operand.Ref{fedora, fedoraCron}, plan.Claims())
		assert.Contains(t, plan.Findings[0].Message, says)
	}
}
