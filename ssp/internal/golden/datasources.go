package golden

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

// updatesAutomatically decides who maintains a DataSource of ours: a cron, and so CDI, or else SSP.
// The source and the app.kubernetes.io labels change hands together, so they never have two writers.
func updatesAutomatically(img *image, observed operand.Observed) bool {
	_, labelled := observed.Label(img.holder(observed), cdiv1.LabelDataImportCron)
	switch {
	case img.cron == nil && !img.frozen:
		return false
	case labelled:
		return true // Also how a user opts in over their own PVC.
	default:
		return !img.wellKnown || !observed.Exists(goldenPVC(img, observed))
	}
}

// goldenPVC prefers the volume that provided the image before its name became an alias.
func goldenPVC(img *image, observed operand.Observed) operand.Ref {
	if img.alias != nil && observed.Exists(goldenPVCOf(img.alias.dataSource)) {
		return goldenPVCOf(img.alias.dataSource)
	}
	return goldenPVCOf(img.dataSource)
}

// goldenPVCOf names the volume in which a user can provide the image by hand.
func goldenPVCOf(dataSource operand.Ref) operand.Ref {
	return operand.PVC.Ref(dataSource.Namespace, dataSource.Name)
}

// wantHandedOver leaves the DataSource to CDI, but for our marks and the name of its cron.
func wantHandedOver(img *image, observed operand.Observed) operand.Want {
	dataSource := &cdiv1.DataSource{ObjectMeta: img.dataSource.Meta()}
	want := wantDataSource(dataSource, img, observed)
	want.ReleasedLabels, want.Released = ownership.AppLabels(), []string{"spec.source"}
	if source, needed := inheritedSource(img, observed); needed {
		dataSource.Spec.Source, want.Whole = source, []string{"spec.source"}
	}

	if _, labelled := observed.Label(img.dataSource, sspv1.LabelArchitecture); labelled { // CDI copies a template's own over ours.
		want.ReleasedLabels = append(want.ReleasedLabels, sspv1.LabelArchitecture)
	}

	switch incumbent := labelledCron(img, observed); {
	case img.frozen || img.lingers:
		want.ReleasedLabels = append(want.ReleasedLabels, cdiv1.LabelDataImportCron)
	case slices.Contains(img.crons(), incumbent):
		// A renamed cron keeps its DataSource until its successor is known to be good.
		// While an image moves here, CDI copies the name of its former cron from the import.
		metav1.SetMetaDataLabel(&dataSource.ObjectMeta, cdiv1.LabelDataImportCron, incumbent.Name)
	default:
		metav1.SetMetaDataLabel(&dataSource.ObjectMeta, cdiv1.LabelDataImportCron, img.cron.Name)
	}
	return want
}

// wantTakenBack gives the DataSource a source of our choice, and leaves none of CDI's claims on it.
func wantTakenBack(img *image, source cdiv1.DataSourceSource, in operand.Input, observed operand.Observed) operand.Want {
	want := wantDataSource(&cdiv1.DataSource{ObjectMeta: img.dataSource.Meta(), Spec: cdiv1.DataSourceSpec{Source: source}}, img, observed)
	want.Whole = []string{"spec.source"}

	want.RemovedLabels = []string{cdiv1.LabelDataImportCron, cdiv1.LabelDataImportCronCleanup, workloads.RetentionLabel, workloads.ImageLabel}
	if leadsToAnImport(img, observed) {
		want.RemovedLabels, want.ReleasedLabels = nil, want.RemovedLabels // CDI keeps copying them from the import to an alias.
	}
	for _, key := range []string{sspv1.LabelArchitecture, workloads.RetentionLabel, workloads.ImageLabel} {
		if _, copied := observed.Label(claimOf(source), key); copied { // CDI keeps copying it from the user's PVC.
			want.RemovedLabels = slices.DeleteFunc(want.RemovedLabels, func(removed string) bool { return removed == key })
			want.ReleasedLabels = append(want.ReleasedLabels, key)
		}
	}
	for _, key := range []string{ownership.PartOfLabel, ownership.VersionLabel} {
		if in.SSP.Labels[key] == "" {
			want.RemovedLabels = append(want.RemovedLabels, key)
		}
	}
	return want
}

// leadsToAnImport reports whether the DataSource is an alias whose labels are CDI's.
func leadsToAnImport(img *image, observed operand.Observed) bool {
	if img.target == nil || sourceIn(observed, img.dataSource).DataSource == nil {
		return false
	}
	return img.target.lingers || len(img.running) == 0 && updatesAutomatically(img.target, observed)
}

// claimOf is zero for a source that is no PVC.
func claimOf(source cdiv1.DataSourceSource) operand.Ref {
	if source.PVC == nil {
		return operand.Ref{}
	}
	return operand.PVC.Ref(source.PVC.Namespace, source.PVC.Name)
}

// wantDataSource ties the write to the version that was observed, since the decision rests on its label.
func wantDataSource(dataSource *cdiv1.DataSource, img *image, observed operand.Observed) operand.Want {
	if img.architecture != "" {
		metav1.SetMetaDataLabel(&dataSource.ObjectMeta, sspv1.LabelArchitecture, img.architecture)
	}
	want := operand.Want{Kind: operand.DataSource, Intent: apply.Intent{
		Object:    dataSource,
		Adopt:     madeForOurCron(img, observed),
		IfVersion: observed.Version(img.dataSource),
	}}
	if !cmp.Or(img.target, img).wellKnown {
		want.Image = img.cronKey()
	}
	return want
}

// madeForOurCron recognizes a DataSource that CDI made again before we could. It bears none of our marks.
func madeForOurCron(img *image, observed operand.Observed) bool {
	cron := labelledCron(img, observed)
	if observed.Exists(cron) {
		return observed.IsOurs(cron)
	}
	// The cron of a name that has become an alias has left the image to its target's.
	if wanted := cmp.Or(img.target, img).cron; wanted != nil && cron == operand.DataImportCron.RefTo(wanted) {
		return true
	}
	// CDI has given it the cron's labels, which still tell once the template is gone too.
	_, recorded := observed.Label(img.dataSource, workloads.RetentionLabel)
	return recorded && workloads.BelongsToImage(observed[img.dataSource], img.dataSource.Name)
}

// labelledCron names the cron in the DataSource's label, which need not exist.
func labelledCron(img *image, observed operand.Observed) operand.Ref {
	name, _ := observed.Label(img.dataSource, cdiv1.LabelDataImportCron)
	return operand.DataImportCron.Ref(img.dataSource.Namespace, name)
}
