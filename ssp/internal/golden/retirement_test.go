package golden

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/retention"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

var (
	now = time.Date(2027, 1, 2, 12, 0, 0, 500, time.UTC)

	overdue   = annotated(retention.AnnotationDeleteAfter, "2027-01-02T11:00:00Z")
	notYetDue = annotated(retention.AnnotationDeleteAfter, "2027-01-02T13:00:00Z")
	ordered   = annotated(retention.AnnotationDeleteNow, "true")
	kept      = annotated(workloads.KeepAnnotation, "true")

	disposable = fedoraTemplate(retaining(cdiv1.RetainNone))
)

func pinned(p Part) { p.OwnerReferences = []metav1.OwnerReference{{Kind: "Namespace", UID: "1"}} }

func inputNow(templates ...template) operand.Input {
	in := input(templates...)
	in.Now, in.ImageGracePeriod = now, 24*time.Hour
	return in
}

// withImport adds an import of a DataVolume and a claim. Only the claim is edited.
func withImport(observed operand.Observed, name string, edits ...func(Part)) operand.Observed {
	observed.Add(operand.DataVolume, part(operand.DataVolume, name))
	observed.Add(operand.PVC, part(operand.PVC, name, edits...))
	return observed
}

func anImport(edits ...func(Part)) Import {
	return ImportsIn(withImport(operand.Observed{}, currentImport, edits...)).Sorted()[0]
}

func TestWhenAnImportIsRetired(t *testing.T) {
	const stored, fresh = "2027-01-02T13:00:00Z", "2027-01-03T12:00:01Z"
	for name, tc := range map[string]struct {
		imported Import
		in       operand.Input
		hasCron  bool
		deadline string
	}{
		"no cron and no template":         {anImport(), inputNow(), false, fresh},
		"a deadline that is stored":       {anImport(notYetDue), inputNow(), false, stored},
		"one that cannot be read":         {anImport(annotated(retention.AnnotationDeleteAfter, "soon")), inputNow(), false, fresh},
		"an order from before":            {anImport(ordered), inputNow(), false, fresh},
		"a template":                      {anImport(overdue, ordered), inputNow(disposable), false, ""},
		"anyone's cron":                   {anImport(overdue), inputNow(), true, ""},
		"kept":                            {anImport(overdue, kept), inputNow(), false, ""},
		"a claim that a user has taken":   {anImport(overdue, unlabelled(cdiv1.LabelDataImportCron)), inputNow(), false, ""},
		"the import of a user's own cron": {anImport(unlabelled(workloads.RetentionLabel), labelled(cdiv1.LabelDataImportCronCleanup, "true")), inputNow(), false, ""},
	} {
		volumes := map[string]client.Object{"DataVolume": tc.imported.Volumes[0], "PersistentVolumeClaim": tc.imported.Volumes[1]}
		for _, e := range tc.imported.Fate(tc.in, nil, tc.hasCron).Edits {
			volumes[e.After.GetObjectKind().GroupVersionKind().Kind] = e.After
		}
		for _, volume := range volumes {
			assert.Equal(t, tc.deadline, volume.GetAnnotations()[retention.AnnotationDeleteAfter], name)
			assert.NotContains(t, volume.GetAnnotations(), retention.AnnotationDeleteNow, name)
		}
	}
}

func TestWhenAnImportIsDue(t *testing.T) {
	moved := fedoraTemplate(func(t *template) { t.Namespace = "elsewhere" })
	successor := cronFrom(moved)
	successor.Status.LastImportedPVC = &cdiv1.Reference{Name: currentImport}
	arrived := operand.Observed{operand.DataImportCron.RefTo(successor): successor}
	for name, tc := range map[string]struct {
		imported Import
		in       operand.Input
		observed operand.Observed
		due      bool
	}{
		"past its deadline":             {anImport(overdue), inputNow(), nil, true},
		"before it":                     {anImport(notYetDue), inputNow(), nil, false},
		"ordered":                       {anImport(notYetDue, ordered), inputNow(), nil, true},
		"ordered, but not retired":      {anImport(ordered), inputNow(), nil, false},
		"wanted again":                  {anImport(overdue, ordered), inputNow(disposable), nil, false},
		"kept":                          {anImport(overdue, ordered, kept), inputNow(), nil, false},
		"moved, and not imported there": {anImport(overdue), inputNow(moved), nil, false},
		"the same, but ordered":         {anImport(overdue, ordered), inputNow(moved), nil, true},
		"moved, and imported there":     {anImport(overdue), inputNow(moved), arrived, true},
	} {
		assert.Equal(t, tc.due, tc.imported.IsDue(tc.in, tc.observed), name)
	}
}

func TestAnUninstallDeletesOnlyWhatTheSpecAndTheLabelsAgreeOn(t *testing.T) {
	held := fedoraTemplate(func(t *template) { t.Annotations = map[string]string{sspv1.AnnotationHeld: "a mistake"} })
	for name, tc := range map[string]struct {
		imported Import
		in       operand.Input
		deleted  bool
	}{
		"an import":                    {anImport(), input(disposable), true},
		"a retired one":                {anImport(notYetDue), input(), true},
		"one labelled to stay":         {anImport(labelled(workloads.RetentionLabel, "All")), input(disposable), false},
		"one that was once to stay":    {anImport(kept), input(disposable), false},
		"a template that retains":      {anImport(), input(fedoraTemplate()), false},
		"templates that disagree":      {anImport(), input(fedoraTemplate(), disposable), false},
		"one that retains, but is bad": {anImport(), input(held), false},
	} {
		assert.Equal(t, tc.deleted, GoesInUninstall(tc.in)(tc.imported), name)
	}
}

func TestACopyIsNoImport(t *testing.T) {
	namedLikeOne := part(operand.PVC, currentImport)
	workloads.StampImport(namedLikeOne)
	namedLikeOne.Name = "fedora-202612261200"
	observed := withImport(operand.Observed{}, usersCopy)
	observed.Add(operand.PVC, namedLikeOne)
	assert.Empty(t, ImportsIn(observed).Sorted())
}

// fates returns the edits of all imports, whose cron has the policy and has last imported currentImport.
func fates(policy cdiv1.RetentionPolicy, observed operand.Observed) (edits []apply.Edit) {
	cron := wantedCron(retaining(policy))
	cron.Status.LastImportedPVC = &cdiv1.Reference{Name: currentImport}
	observed[fedoraCron] = cron
	observed[operand.GoldenNamespace] = &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: fedora.Namespace, UID: "1"}}
	for _, imported := range ImportsIn(observed).Sorted() {
		edits = append(edits, imported.Fate(input(), observed, true).Edits...)
	}
	return edits
}

func TestOnlyTheCurrentClaimIsPinned(t *testing.T) {
	observed := withImport(withImport(running(), currentImport), olderImport, pinned)
	for _, imported := range ImportsIn(observed).Sorted() {
		for _, e := range imported.Fate(input(), observed, true).Edits {
			assert.Equal(t, e.Before.GetOwnerReferences(), e.After.GetOwnerReferences(), "a cron that has not reported yet changes no owner")
		}
	}
	edits := fates(cdiv1.RetainNone, observed)
	assert.Equal(t, []string{currentImport}, edited(edits, func(obj client.Object) bool { return len(obj.GetOwnerReferences()) == 1 }))
	assert.Contains(t, edited(edits, func(client.Object) bool { return true }), olderImport)
}

func TestAKeptImportLeavesACronThatRetainsNone(t *testing.T) {
	hasLeft := func(obj client.Object) bool { return obj.GetLabels()[cdiv1.LabelDataImportCron] == "" }
	observed := withImport(withImport(running(), currentImport, kept), olderImport, kept)
	assert.Equal(t, []string{olderImport, olderImport}, edited(fates(cdiv1.RetainNone, observed), hasLeft))
	assert.Empty(t, edited(fates(cdiv1.RetainAll, observed), hasLeft), "its own template's importsToKeep applies")
}

func TestCDICollectsNothingWhileItCouldReachAKeptImport(t *testing.T) {
	hasLeft := func(p Part) { kept(p); unlabelled(cdiv1.LabelDataImportCron)(p) }
	beside := func(current, older func(Part)) operand.Observed {
		observed := operand.Observed{}
		observed.Add(operand.PVC, part(operand.PVC, currentImport, current))
		observed.Add(operand.PVC, part(operand.PVC, olderImport, older))
		return observed
	}
	unfinished := func(Part) {}
	for name, tc := range map[string]struct {
		template template
		observed operand.Observed
		never    bool
	}{
		"it bears the cron's name":             {disposable, beside(pinned, kept), true},
		"it has left, and nothing else serves": {disposable, beside(unfinished, hasLeft), true},
		"it has left":                          {disposable, beside(pinned, hasLeft), false},
		"its template retains too":             {fedoraTemplate(), beside(pinned, kept), false},
	} {
		want, found := wantFor(Images.Plan(input(tc.template), tc.observed), fedoraCron)
		require.True(t, found, name)
		assert.Equal(t, tc.never, want.Object.(*cdiv1.DataImportCron).Spec.GarbageCollect == cdiv1.GarbageCollectNever, name)
	}
}

func TestAnImportIsCollectedOnlyUnderItsOwnTerms(t *testing.T) {
	madeUnder := func(edit func(*template)) func(Part) {
		return func(p Part) { termsOf(cronFrom(fedoraTemplate(edit))).recordOn(p) }
	}
	same := madeUnder(func(t *template) { t.Spec.Template.Spec.Source.Registry.SecretRef = "login" })
	otherSource := madeUnder(func(t *template) { t.Spec.Template.Spec.Source.Registry.URL += ":41" })
	moreRoom := madeUnder(func(t *template) { t.Spec.GarbageCollect = cdiv1.GarbageCollectNever })
	lessRoom := madeUnder(func(t *template) { t.Spec.ImportsToKeep = new(int32(1)) })
	aside := func(p Part) { setAside(p, wantedCron()) }
	for name, tc := range map[string]struct {
		policy cdiv1.RetentionPolicy
		edits  []func(Part)
		cron   string
		holds  bool
	}{
		"the same terms":                {cdiv1.RetainNone, []func(Part){same}, fedoraCron.Name, false},
		"more versions are kept now":    {cdiv1.RetainNone, []func(Part){lessRoom}, fedoraCron.Name, false},
		"fewer are":                     {cdiv1.RetainNone, []func(Part){moreRoom}, noCron, true},
		"another source":                {cdiv1.RetainNone, []func(Part){otherSource}, noCron, true},
		"another source, both retained": {cdiv1.RetainAll, []func(Part){otherSource, kept}, "", true},
		"set aside":                     {cdiv1.RetainNone, []func(Part){otherSource, aside}, noCron, false},
		"its terms are back":            {cdiv1.RetainNone, []func(Part){same, aside, notYetDue}, fedoraCron.Name, false},
	} {
		observed := withImport(running(), currentImport, pinned)
		var older client.Object = part(operand.PVC, olderImport, tc.edits...)
		observed.Add(operand.PVC, older)
		for _, e := range fates(tc.policy, observed) {
			if e.After.GetName() == olderImport {
				older = e.After
			}
		}
		assert.Equal(t, tc.cron, older.GetLabels()[cdiv1.LabelDataImportCron], name)
		_, isRetired := retention.Deadline(older)
		assert.Equal(t, tc.cron == noCron, isRetired, name)

		want, _ := wantFor(Images.Plan(input(fedoraTemplate(retaining(tc.policy))), observed), fedoraCron)
		assert.Equal(t, tc.holds, want.Object.(*cdiv1.DataImportCron).Spec.GarbageCollect == cdiv1.GarbageCollectNever, name)
	}
}
