package golden

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/failure"
	"keelson.dev/ssp/internal/operand"
)

const (
	// askedAnnotation is a hash of the spec that a cron was asked for with. Admission may have stored another,
	// such as one with a mirror's URL, and would do so again to each replacement.
	askedAnnotation = "keelson.dev/asked-spec"
	// insecureAnnotation is on a cron that was made while CDI took its registry for insecure.
	insecureAnnotation = "keelson.dev/insecure-registry"
	// retiringAnnotation is on a cron whose image release 0.2.0 may have labelled for deletion.
	retiringAnnotation = "keelson.dev/retiring"
)

// wantCron keeps the cron that is there if it was asked for with this spec, or means the same. A spec is
// immutable, so any other is replaced, and so is each of the image's running crons that has another name.
func wantCron(cron *cdiv1.DataImportCron, running []operand.Ref, observed operand.Observed, cdi cdiState) operand.Want {
	ref := operand.DataImportCron.RefTo(cron)
	want := operand.Want{Kind: operand.DataImportCron, Intent: apply.Intent{Object: cron, IfVersion: new("")}, Image: keyOf(cron)}
	recordRetention(cron)
	metav1.SetMetaDataAnnotation(&cron.ObjectMeta, askedAnnotation, hash(meaning(cron.Spec)))
	if slices.Contains(cdi.insecure, registryOf(cron)) {
		cron.Annotations[insecureAnnotation] = "true"
	}
	failure.Copy(cron, nil) // A template that was made from a cron may have brought them along.

	if live := cronIn(observed, ref); live != nil {
		inheritDigest(cron, live)
		switch {
		case !mayStay(live, cron):
			want.Replaces = append(want.Replaces, live)
		case failure.IsRetryDue(live) && cdi.whyNotYet(cron) == "":
			// CDI polls a new cron at once. To make a Job in its place, SSP would need the right to run any pod.
			failure.CountRetry(cron, live)
			want.Replaces = append(want.Replaces, live)
		default:
			keep(live, cron)
			want.IfVersion = observed.Version(ref)
			want.RelabelImports = live.Labels[workloads.RetentionLabel] != cron.Labels[workloads.RetentionLabel] ||
				live.Labels[workloads.ImageLabel] != cron.Labels[workloads.ImageLabel] || live.Annotations[retiringAnnotation] != ""
		}
	}
	for _, other := range predecessors(ref, running, observed) {
		want.Replaces = append(want.Replaces, other)
		if !observed.Exists(ref) {
			inheritDigest(cron, other)
		}
	}
	want.RelabelImports = want.RelabelImports || !observed.Exists(ref) && len(want.Replaces) == 0
	return want
}

// recordRetention moves the policy from the spec to a label, for SSP to apply when the template is removed.
// CDI would apply it to every deletion of the cron, and every edit is one.
func recordRetention(cron *cdiv1.DataImportCron) {
	policy := cmp.Or(cron.Spec.RetentionPolicy, cdiv1.RetainAll)
	if policy == cdiv1.RetainNone {
		cron.Spec.RetentionPolicy = cdiv1.RetainAll
	}
	metav1.SetMetaDataLabel(&cron.ObjectMeta, workloads.RetentionLabel, string(policy))
	metav1.SetMetaDataLabel(&cron.ObjectMeta, workloads.ImageLabel, workloads.ImageProof(cron.Namespace, cron.Spec.ManagedDataSource))
}

// mayStay reports whether the live cron does what the wanted one would. One that has never reached its
// registry is replaced when that becomes insecure, since only a new cron is polled before its schedule.
func mayStay(live, wanted *cdiv1.DataImportCron) bool {
	stalled := digestOf(live) == "" && wanted.Annotations[insecureAnnotation] != "" && live.Annotations[insecureAnnotation] == ""
	return !stalled && (live.Annotations[askedAnnotation] == wanted.Annotations[askedAnnotation] || sameMeaning(wanted.Spec, live.Spec))
}

// keep gives the wanted cron what was fixed when the live one was made, and what has been recorded on it since.
func keep(live, wanted *cdiv1.DataImportCron) {
	failure.Copy(wanted, live)
	wanted.Spec = *live.Spec.DeepCopy()
	delete(wanted.Annotations, insecureAnnotation)
	// Another spelling of a quantity has another hash, which is not worth a write.
	for _, key := range []string{askedAnnotation, insecureAnnotation} {
		if value, found := live.Annotations[key]; found {
			wanted.Annotations[key] = value
		}
	}
}

// predecessors returns the image's crons of other names. Placeholders come last, as the others need them.
func predecessors(ref operand.Ref, running []operand.Ref, observed operand.Observed) (crons []*cdiv1.DataImportCron) {
	// A cron's own placeholder is not among the running ones if the template now names another DataSource.
	if own := placeholderFor(ref); observed.IsOurs(own) && !slices.Contains(running, own) {
		running = append(slices.Clip(running), own)
	}
	var placeholders []*cdiv1.DataImportCron
	for _, other := range running {
		switch cron := cronIn(observed, other); {
		case other == ref:
		case isPlaceholder(cron):
			placeholders = append(placeholders, cron)
		default:
			crons = append(crons, cron)
		}
	}
	return append(crons, placeholders...)
}

// inheritDigest tells a new cron which version is current, so that it finds the import again without polling.
// A cron also inherits from itself, or apply would take back the annotation that it once wrote.
func inheritDigest(cron, from *cdiv1.DataImportCron) {
	sameSource := equality.Semantic.DeepEqual(meaning(cron.Spec).Template.Spec.Source, meaning(from.Spec).Template.Spec.Source)
	if digest := digestOf(from); digest != "" && sameSource && digestOf(cron) == "" {
		metav1.SetMetaDataAnnotation(&cron.ObjectMeta, cdiv1.AnnotationSourceDesiredDigest, digest)
	}
}

func digestOf(cron *cdiv1.DataImportCron) string {
	return cmp.Or(cron.Annotations[cdiv1.AnnotationSourceDesiredDigest], cron.Annotations[heldDigestAnnotation])
}

// sameMeaning compares quantities by value, and takes an empty list or map for a missing one.
func sameMeaning(a, b cdiv1.DataImportCronSpec) bool {
	return equality.Semantic.DeepEqual(meaning(a), meaning(b))
}

// meaning returns a copy of spec with what CDI assumes filled in, and without what CDI ignores.
func meaning(spec cdiv1.DataImportCronSpec) cdiv1.DataImportCronSpec {
	spec = *spec.DeepCopy()
	spec.GarbageCollect = cmp.Or(spec.GarbageCollect, cdiv1.GarbageCollectOutdated)
	spec.ImportsToKeep = cmp.Or(spec.ImportsToKeep, new(int32(cdiv1.DefaultImportsToKeep)))
	spec.RetentionPolicy = cmp.Or(spec.RetentionPolicy, cdiv1.RetainAll)
	spec.ServiceAccountName = cmp.Or(spec.ServiceAccountName, "default")

	template := &spec.Template
	template.TypeMeta, template.Status = metav1.TypeMeta{}, cdiv1.DataVolumeStatus{}
	template.Name, template.Namespace = "", ""
	if source := template.Spec.Source; source != nil && source.Registry != nil {
		source.Registry.PullMethod = cmp.Or(source.Registry.PullMethod, "pod")
	}
	return spec
}

func hash(spec cdiv1.DataImportCronSpec) string {
	encoded, _ := json.Marshal(spec) // API types always encode.
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

func dataSourceOf(cron *cdiv1.DataImportCron) operand.Ref {
	return operand.DataSource.Ref(cron.Namespace, cron.Spec.ManagedDataSource)
}

// keyOf names a cron as findings about its image do.
func keyOf(cron *cdiv1.DataImportCron) string { return cron.Namespace + "/" + cron.Name }

func cronIn(o operand.Observed, ref operand.Ref) *cdiv1.DataImportCron {
	cron, _ := o[ref].(*cdiv1.DataImportCron)
	return cron
}
