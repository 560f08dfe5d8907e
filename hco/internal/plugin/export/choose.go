package export

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/hco/internal/plugin/references"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Backup is in three parts, each of which needs the one before it.
type Backup struct {
	// Namespaces are those that the other parts name, and that no install makes.
	Namespaces []*unstructured.Unstructured
	// HyperConverged is nil if there is none. The kinds of the images are served only once it is deployed.
	HyperConverged *unstructured.Unstructured
	// Images are the user's DataSources, and then their crons, which would make a DataSource that is missing.
	Images []*unstructured.Unstructured

	// Skipped says which objects are left to their owners.
	Skipped []string
	// Needs names the objects that the backup refers to and does not hold, such as Secrets and volumes.
	Needs []string
}

// choose takes every object that nothing would make again. A mark of SSP's does not count, since users copy those.
func (seen observation) choose() (b Backup) {
	var needs []references.Reference
	if seen.hyperConverged != nil {
		b.HyperConverged = portable(seen.hyperConverged)
		for _, image := range imagesOf(stored.Decode(seen.hyperConverged).HyperConverged) {
			needs = append(needs, references.OfCron(cmp.Or(image.Namespace, sspv1.GoldenImagesNamespace), *image.Spec)...)
		}
	}
	for _, obj := range slices.Concat(seen.dataSources, seen.crons) {
		switch owner := metav1.GetControllerOf(obj); {
		case kube.Deleting(obj), sspv1.Owner.Proves(obj.GetKind(), obj, seen.sspNamespaces), seen.isKeptByCron(obj):
		case owner != nil:
			b.Skipped = append(b.Skipped, fmt.Sprintf("%s is left to its owner, %s %s", kube.Name(obj.GetKind(), obj), owner.Kind, owner.Name))
		default:
			b.Images, needs = append(b.Images, portable(obj)), append(needs, referencesOf(obj)...)
		}
	}
	names := sets.New[string]()
	for _, need := range needs {
		names.Insert(need.String())
	}
	b.Needs = sets.List(names)
	return b
}

// isKeptByCron reports whether CDI maintains a DataSource. It points at an import that a new cluster lacks, and its cron makes
// it again. The label alone does not tell: a copy has it too, and so has a DataSource that has outlived its cron.
func (seen observation) isKeptByCron(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == golden.DataSourceKind.Kind && obj.GetLabels()[cdiv1.LabelDataImportCron] != "" &&
		slices.ContainsFunc(seen.crons, func(cron *unstructured.Unstructured) bool {
			managed, _, _ := unstructured.NestedString(cron.Object, "spec", "managedDataSource")
			return cron.GetNamespace() == obj.GetNamespace() && managed == obj.GetName() && !kube.Deleting(cron)
		})
}

func referencesOf(obj *unstructured.Unstructured) []references.Reference {
	if obj.GetKind() == crons.Kind.Kind {
		cron, _ := decode.Resource[cdiv1.DataImportCron](obj)
		return references.OfCron(obj.GetNamespace(), cron.Spec)
	}
	dataSource, _ := decode.Resource[cdiv1.DataSource](obj)
	return references.OfDataSource(obj.GetNamespace(), dataSource.Spec.Source)
}

func imagesOf(hc *hcov1.HyperConverged) []hcov1.DataImportCronTemplateStatus {
	images, _ := goldenimages.InForce(settings.Input{HyperConverged: hc}) // A list that is not valid gives no image.
	return images
}

// namespacesNeeded leaves out the operators' namespace and that of the golden images. Their owners make them, and
// a second author would take away their labels.
func (b Backup) namespacesNeeded(operators string) []string {
	names := sets.New[string]()
	if b.HyperConverged != nil {
		hc := stored.Decode(b.HyperConverged).HyperConverged
		names.Insert(hc.Spec.CommonTemplatesNamespace)
		for _, image := range imagesOf(hc) {
			names.Insert(image.Namespace)
		}
	}
	for _, obj := range b.Images {
		names.Insert(obj.GetNamespace())
	}
	return sets.List(names.Delete("", operators, sspv1.GoldenImagesNamespace))
}
