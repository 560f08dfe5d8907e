package golden

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/ownership"
	"keelson.dev/ssp/internal/operand"
)

// isOffered reports whether a user has handed the object over, and has not agreed to lose its settings. It may be nil.
func isOffered(obj client.Object) bool {
	return obj != nil && obj.GetAnnotations()[ownership.AdoptAnnotation] == "true" &&
		obj.GetAnnotations()[ownership.DropSettingsAnnotation] != "true" && obj.GetLabels()[ownership.OwnerLabel] == ""
}

// wouldDropCron reports whether the wanted cron would replace a user's that does something else.
func wouldDropCron(img *image, observed operand.Observed) bool {
	ref := operand.DataImportCron.RefTo(img.cron)
	return isOffered(observed[ref]) && !sameMeaning(cronIn(observed, ref).Spec, img.cron.Spec)
}

// wouldDropSource reports whether a user's DataSource leads to a disk that SSP would not find by its name.
func wouldDropSource(img *image, observed operand.Observed) bool {
	source := sourceIn(observed, img.dataSource)
	return isOffered(observed[img.dataSource]) && source != cdiv1.DataSourceSource{} && claimOf(source) != goldenPVCOf(img.dataSource)
}

// awaitConsent leaves an offered object as it is. Any write would make it ours.
func (p *imagePlan) awaitConsent(img *image, ref operand.Ref) {
	f := finding.New(finding.InTheWay, "%s is not taken over, since that would drop its spec: give its template the same, "+
		"or save it and annotate it %s=true", ref, ownership.DropSettingsAnnotation)
	f.Object, f.Part = ref.String(), img.cronKey()
	p.Findings, p.Spared = append(p.Findings, f), append(p.Spared, ref)
}
