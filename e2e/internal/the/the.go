// Package the names the objects of an installed stack. Each function returns a new, empty object
// to create, read into, patch or delete:
//
//	c.Delete(the.HyperConverged())
package the

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/tools/sandbox"
)

// HyperConverged is the one that HCO serves.
func HyperConverged() *hcov1.HyperConverged {
	return &hcov1.HyperConverged{ObjectMeta: OperatorObject(hcov1.Name)}
}

// SSP is HCO's.
func SSP() *sspv1.SSP { return &sspv1.SSP{ObjectMeta: OperatorObject(hcov1.SSPName)} }

// CDI is HCO's.
func CDI() *cdiv1.CDI { return &cdiv1.CDI{ObjectMeta: metav1.ObjectMeta{Name: hcov1.CDIName}} }

// GoldenNamespace holds the golden images.
func GoldenNamespace() *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: sspv1.GoldenImagesNamespace}}
}

// DataSource is that of a golden image.
func DataSource(name string) *cdiv1.DataSource {
	return &cdiv1.DataSource{ObjectMeta: GoldenObject(name)}
}

// Cron is that of a golden image.
func Cron(name string) *cdiv1.DataImportCron {
	return &cdiv1.DataImportCron{ObjectMeta: GoldenObject(name)}
}

// CRD is any CustomResourceDefinition.
func CRD(name string) *apiextensionsv1.CustomResourceDefinition {
	return &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// StubCRDs are those that the CDI stub installs.
func StubCRDs() []client.Object {
	return []client.Object{
		CRD(cdiv1.DataVolumeCRDName), CRD(cdiv1.DataSourceCRDName), CRD(cdiv1.DataImportCronCRDName),
		CRD(cdiv1.CDIConfigCRDName), CRD(cdiv1.StorageProfileCRDName),
	}
}

// OperatorObject names any object in the operators' namespace.
func OperatorObject(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: sandbox.Namespace, Name: name}
}

// GoldenObject names any object in the golden-image namespace.
func GoldenObject(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: sspv1.GoldenImagesNamespace, Name: name}
}
