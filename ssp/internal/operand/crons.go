package operand

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
)

// askedAnnotation is a hash of the spec that a cron was asked for with. Admission may have stored another,
// such as one with a mirror's URL, and would do so again to each replacement.
const askedAnnotation = "keelson.dev/asked-spec"

// wantCron keeps the cron that is there if it was asked for with this spec, or means the same. A spec is
// immutable, so any other is replaced, and so is each of the image's running crons that has another name.
func wantCron(cron *cdiv1.DataImportCron, running []Ref, observed Observed) Want {
	ref := DataImportCron.refTo(cron)
	want := Want{Kind: DataImportCron, Intent: apply.Intent{Object: cron, IfVersion: new("")}, FromTemplate: true}
	asked := hash(meaning(cron.Spec))
	metav1.SetMetaDataAnnotation(&cron.ObjectMeta, askedAnnotation, asked)

	if live := observed.cron(ref); live != nil {
		inheritDigest(cron, live)
		if live.Annotations[askedAnnotation] == asked || sameMeaning(cron.Spec, live.Spec) {
			cron.Spec, want.IfVersion = *live.Spec.DeepCopy(), observed.version(ref)
			// Another spelling of a quantity has another hash, which is not worth a write.
			cron.Annotations[askedAnnotation] = cmp.Or(live.Annotations[askedAnnotation], asked)
		} else {
			want.Replaces = append(want.Replaces, live)
		}
	}
	for _, other := range running {
		if other != ref {
			want.Replaces = append(want.Replaces, observed[other])
			if !observed.exists(ref) {
				inheritDigest(cron, observed.cron(other))
			}
		}
	}
	return want
}

// inheritDigest tells a new cron which version is current, so that it finds the import again without polling.
// A cron also inherits from itself, or apply would take back the annotation that it once wrote.
func inheritDigest(cron, from *cdiv1.DataImportCron) {
	const key = cdiv1.AnnotationSourceDesiredDigest
	sameSource := equality.Semantic.DeepEqual(meaning(cron.Spec).Template.Spec.Source, meaning(from.Spec).Template.Spec.Source)
	if digest, known := from.Annotations[key]; known && sameSource && !metav1.HasAnnotation(cron.ObjectMeta, key) {
		metav1.SetMetaDataAnnotation(&cron.ObjectMeta, key, digest)
	}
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

func dataSourceOf(cron *cdiv1.DataImportCron) Ref {
	return DataSource.Ref(cron.Namespace, cron.Spec.ManagedDataSource)
}

func (o Observed) cron(ref Ref) *cdiv1.DataImportCron {
	cron, _ := o[ref].(*cdiv1.DataImportCron)
	return cron
}
