package operand

import (
	"slices"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/ownership"
)

// updatesAutomatically decides who maintains a well-known DataSource: a cron, and so CDI, or else SSP.
// The source and the app.kubernetes.io labels change hands together, so they never have two writers.
func updatesAutomatically(img *image, observed Observed) bool {
	_, labelled := observed.label(img.dataSource, cdiv1.LabelDataImportCron)
	switch {
	case img.cron == nil && !img.frozen:
		return false
	case labelled:
		return true // Also how a user opts in over their own PVC.
	default:
		return !observed.exists(goldenPVCOf(img.dataSource))
	}
}

// goldenPVCOf names the volume in which a user can provide the image by hand.
func goldenPVCOf(dataSource Ref) Ref { return PVC.Ref(dataSource.Namespace, dataSource.Name) }

// wantHandedOver leaves the DataSource to CDI, but for our marks and the name of its cron.
func wantHandedOver(img *image, observed Observed) Want {
	dataSource := &cdiv1.DataSource{ObjectMeta: img.dataSource.meta()}
	want := wantDataSource(dataSource, img, observed)
	want.ReleasedLabels = ownership.AppLabels()

	switch incumbent := labelledCron(img, observed); {
	case img.frozen:
		want.ReleasedLabels = append(want.ReleasedLabels, cdiv1.LabelDataImportCron)
	case slices.Contains(cronsOf(img.dataSource, observed), incumbent):
		// A renamed cron keeps its DataSource until its successor is known to be good.
		dataSource.Labels = map[string]string{cdiv1.LabelDataImportCron: incumbent.Name}
	default:
		dataSource.Labels = map[string]string{cdiv1.LabelDataImportCron: img.cron.Name}
	}
	return want
}

// wantTakenBack points the DataSource at the golden PVC, and leaves none of CDI's claims on it.
func wantTakenBack(img *image, in Input, observed Observed) Want {
	pvc := goldenPVCOf(img.dataSource)
	want := wantDataSource(&cdiv1.DataSource{
		ObjectMeta: img.dataSource.meta(),
		Spec:       cdiv1.DataSourceSpec{Source: cdiv1.DataSourceSource{PVC: &cdiv1.Reference{Namespace: pvc.Namespace, Name: pvc.Name}}},
	}, img, observed)
	want.Whole = []string{"spec.source"}

	want.RemovedLabels = []string{cdiv1.LabelDataImportCron, cdiv1.LabelDataImportCronCleanup}
	for _, key := range []string{ownership.PartOfLabel, ownership.VersionLabel} {
		if in.SSP.Labels[key] == "" {
			want.RemovedLabels = append(want.RemovedLabels, key)
		}
	}
	return want
}

// wantDataSource ties the write to the version that was observed, since the decision rests on its label.
func wantDataSource(dataSource *cdiv1.DataSource, img *image, observed Observed) Want {
	return Want{Kind: DataSource, Intent: apply.Intent{
		Object:    dataSource,
		Adopt:     madeForOurCron(img, observed),
		IfVersion: observed.version(img.dataSource),
	}}
}

// madeForOurCron recognizes a DataSource that CDI made again before we could. It bears none of our marks.
func madeForOurCron(img *image, observed Observed) bool {
	cron := labelledCron(img, observed)
	return observed.isOurs(cron) || img.cron != nil && cron == DataImportCron.refTo(img.cron) && !observed.exists(cron)
}

// labelledCron names the cron in the DataSource's label, which need not exist.
func labelledCron(img *image, observed Observed) Ref {
	name, _ := observed.label(img.dataSource, cdiv1.LabelDataImportCron)
	return DataImportCron.Ref(img.dataSource.Namespace, name)
}
