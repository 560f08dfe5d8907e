package golden

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

func TestHandOver(t *testing.T) {
	pvcRef, pvc := goldenPVCOf(fedora), &corev1.PersistentVolumeClaim{}
	templated := input(fedoraTemplate())

	for name, tc := range map[string]struct {
		in       operand.Input
		observed operand.Observed
		on       bool
	}{
		"no template":            {input(), nil, false},
		"no template, labelled":  {input(), operand.Observed{fedora: ours(fedoraSource("x"))}, false},
		"labelled, over a PVC":   {templated, operand.Observed{fedora: ours(fedoraSource("x")), pvcRef: pvc}, true},
		"an empty label counts":  {templated, operand.Observed{fedora: ours(fedoraSource("")), pvcRef: pvc}, true},
		"unlabelled, with a PVC": {templated, operand.Observed{fedora: ours(fedoraSource()), pvcRef: pvc}, false},
		"unlabelled, no PVC":     {templated, operand.Observed{fedora: ours(fedoraSource())}, true},
		"new, with a PVC":        {templated, operand.Observed{pvcRef: pvc}, false},
		"new, no PVC":            {templated, nil, true},
	} {
		t.Run(name, func(t *testing.T) {
			plan := Images.Plan(tc.in, tc.observed)
			want, _ := wantFor(plan, fedora)
			dataSource, ok := want.Object.(*cdiv1.DataSource)
			require.True(t, ok)

			assert.Equal(t, tc.on, slices.Contains(plan.Claims(), fedoraCron))
			if tc.on {
				assert.Equal(t, fedoraCron.Name, dataSource.Labels[cdiv1.LabelDataImportCron])
				assert.Equal(t, ownership.AppLabels(), want.ReleasedLabels)
				assert.Zero(t, dataSource.Spec)
				assert.Empty(t, want.Whole)
			} else {
				assert.Contains(t, want.RemovedLabels, cdiv1.LabelDataImportCron)
				assert.Empty(t, want.ReleasedLabels)
				assert.Equal(t, fedora.Name, dataSource.Spec.Source.PVC.Name)
			}
		})
	}
}

// A changed intent starts a fight afresh, so one that followed the rival's edits would never be damped.
func TestIntentDoesNotFollowEditsOfTheCronLabel(t *testing.T) {
	in, observed := input(fedoraTemplate()), running()
	settled, _ := wantFor(Images.Plan(in, observed), fedora)

	for _, edited := range []*cdiv1.DataSource{fedoraSource(), fedoraSource("rival")} {
		observed[fedora] = ours(edited)
		want, _ := wantFor(Images.Plan(in, observed), fedora)
		assert.Equal(t, settled.Object, want.Object)
		assert.Equal(t, settled.ReleasedLabels, want.ReleasedLabels)
	}
}

func TestCronIsPrunedOnlyAfterItsDataSourceIsTakenBack(t *testing.T) {
	observed := running()
	assert.Contains(t, Images.Plan(input(), observed).Claims(), fedoraCron)

	observed[fedora] = ours(fedoraSource())
	assert.NotContains(t, Images.Plan(input(), observed).Claims(), fedoraCron)
}

func TestObjectsOfOthers(t *testing.T) {
	theirCron := cronFrom(fedoraTemplate())

	for name, tc := range map[string]struct {
		observed operand.Observed
		inTheWay []operand.Ref
	}{
		"a user's DataSource":            {operand.Observed{fedora: fedoraSource()}, []operand.Ref{fedora}},
		"one for a cron of theirs":       {operand.Observed{fedora: fedoraSource("theirs")}, []operand.Ref{fedora}},
		"even if that has our name":      {operand.Observed{fedora: fedoraSource(fedoraCron.Name), fedoraCron: theirCron}, []operand.Ref{fedora}},
		"a user's cron":                  {operand.Observed{fedoraCron: theirCron}, []operand.Ref{fedoraCron}},
		"one that CDI made for our cron": {operand.Observed{fedora: fedoraSource(fedoraCron.Name), fedoraCron: running()[fedoraCron]}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			plan := Images.Plan(input(fedoraTemplate()), tc.observed)

			require.Len(t, plan.Findings, len(tc.inTheWay))
			for i, ref := range tc.inTheWay {
				assert.Contains(t, plan.Findings[i].Message, ref.String())
				assert.NotContains(t, plan.Claims(), ref)
			}
			_, cronWanted := wantFor(plan, fedoraCron)
			assert.Equal(t, tc.inTheWay == nil, cronWanted)
		})
	}
}

func TestBrokenTemplateLeavesTheLastGoodCron(t *testing.T) {
	for name, tc := range map[string]struct {
		edit func(*template)
		says string
	}{
		"bad schedule":         {func(t *template) { t.Spec.Schedule = "often" }, `schedule "often"`},
		"only a time zone":     {func(t *template) { t.Spec.Schedule = "TZ=UTC" }, "time zone"},
		"missing namespace":    {func(t *template) { t.Namespace = "typo" }, "namespace typo does not exist"},
		"impossible namespace": {func(t *template) { t.Namespace = "a/b" }, `namespace "a/b"`},
		"no name":              {func(t *template) { t.Name = "" }, `name ""`},
		"no DataSource":        {func(t *template) { t.Spec.ManagedDataSource = "" }, "managedDataSource"},
		"renamed and broken":   {func(t *template) { t.Name, t.Spec.Schedule = "new", "often" }, "schedule"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := Images.Plan(input(fedoraTemplate(tc.edit)), running())

			require.Len(t, plan.Findings, 1)
			assert.Equal(t, health.InvalidTemplate, plan.Findings[0].Reason)
			assert.Contains(t, plan.Findings[0].Message, tc.says)

			assert.Contains(t, plan.Spared, fedoraCron)
			dataSource, _ := wantFor(plan, fedora)
			assert.Contains(t, dataSource.ReleasedLabels, cdiv1.LabelDataImportCron)
			assert.Len(t, plan.Wants, len(operand.WellKnownImages["amd64"]), "all DataSources, and no cron")
		})
	}
}

func TestAHeldTemplateLeavesTheLastGoodCron(t *testing.T) {
	for name, edit := range map[string]func(*template){
		"another source": func(t *template) { t.Spec.Template.Spec.Source = nil },
		"another name":   func(t *template) { t.Name = "a_b" },
		"no spec":        func(t *template) { t.Spec = cdiv1.DataImportCronSpec{} },
	} {
		held := fedoraTemplate(edit)
		held.Annotations = map[string]string{sspv1.AnnotationHeld: "a reason"}
		plan := Images.Plan(input(held), running())

		assert.Empty(t, plan.Findings, name)
		assert.Contains(t, plan.Spared, fedoraCron, name)
		assert.Len(t, plan.Wants, len(operand.WellKnownImages["amd64"]), "all DataSources, and no cron, with %s", name)
	}
}

func TestTheLastDuplicateWins(t *testing.T) {
	sameDataSource := fedoraTemplate(func(t *template) { t.Name = "earlier" })
	sameName := fedoraTemplate(func(t *template) { t.Spec.ManagedDataSource = "custom" })

	plan := Images.Plan(input(sameDataSource, sameName, fedoraTemplate()), nil)

	crons := slices.DeleteFunc(plan.Wants, func(w operand.Want) bool { return w.Kind != operand.DataImportCron })
	require.Len(t, crons, 1)
	assert.Equal(t, fedoraTemplate().Spec, crons[0].Object.(*cdiv1.DataImportCron).Spec)
	assert.Equal(t, []finding.Finding{
		{Reason: health.InvalidTemplate, Part: fedoraCron.Key().String(), Message: `Cron template "fedora-cron": a later template has the same name`},
	}, plan.Findings)
}

func TestArchitecture(t *testing.T) {
	in := input()
	in.SSP.Spec.Cluster = &sspv1.Cluster{ControlPlaneArchitectures: []string{"arm64"}, WorkloadArchitectures: []string{"amd64"}}
	assert.Len(t, Images.Plan(in, nil).Wants, 4)

	in.SSP.Spec.Cluster.ControlPlaneArchitectures = []string{"typo"}
	plan := Images.Plan(in, running())
	assert.ElementsMatch(t, []operand.Ref{fedora, fedoraCron}, plan.Claims(), "a typo prunes nothing")
	assert.Equal(t, finding.InvalidSpec, plan.Findings[0].Reason)
}
