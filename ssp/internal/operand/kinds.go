package operand

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/kube"
)

// Kind is a kind of object that operands deal with. There is one value for each, so pointers compare.
type Kind struct {
	kube.Kind
	// DeleteAfter is a kind whose unwanted objects must be gone before any of this kind is deleted.
	// It comes earlier in Operand.Owns.
	DeleteAfter *Kind
	// Custom is set for a kind that may come and go.
	Custom bool
	// OnlyMetadata means that a plan sees nothing else of its objects.
	OnlyMetadata bool
}

func customKind(version schema.GroupVersion, name string) *Kind {
	return &Kind{Kind: kube.NewKind(version, name), Custom: true}
}

func newKind(version schema.GroupVersion, name string) *Kind {
	return &Kind{Kind: kube.NewKind(version, name)}
}

// The kinds.
var (
	Namespace     = newKind(corev1.SchemeGroupVersion, "Namespace")
	PVC           = &Kind{Kind: kube.Claim, OnlyMetadata: true}
	Role          = newKind(rbacv1.SchemeGroupVersion, "Role")
	RoleBinding   = newKind(rbacv1.SchemeGroupVersion, "RoleBinding")
	ClusterRole   = newKind(rbacv1.SchemeGroupVersion, "ClusterRole")
	NetworkPolicy = newKind(networkingv1.SchemeGroupVersion, "NetworkPolicy")

	ServiceAccount     = newKind(corev1.SchemeGroupVersion, "ServiceAccount")
	Secret             = newKind(corev1.SchemeGroupVersion, "Secret")
	Pod                = &Kind{Kind: kube.Pod}
	Service            = newKind(corev1.SchemeGroupVersion, "Service")
	ClusterRoleBinding = newKind(rbacv1.SchemeGroupVersion, "ClusterRoleBinding")
	Deployment         = newKind(appsv1.SchemeGroupVersion, "Deployment")
	DisruptionBudget   = newKind(policyv1.SchemeGroupVersion, "PodDisruptionBudget")

	Webhooks      = newKind(admissionv1.SchemeGroupVersion, "ValidatingWebhookConfiguration")
	Policy        = newKind(admissionv1.SchemeGroupVersion, "ValidatingAdmissionPolicy")
	PolicyBinding = newKind(admissionv1.SchemeGroupVersion, "ValidatingAdmissionPolicyBinding")

	Template = &Kind{Custom: true, OnlyMetadata: true, Kind: kube.Kind{
		GroupVersionKind: schema.GroupVersionKind{Group: "template.openshift.io", Version: "v1", Kind: "Template"},
		Plural:           "templates", MayBeAggregated: true,
	}}
	VirtualMachine = customKind(schema.GroupVersion{Group: "kubevirt.io", Version: "v1"}, "VirtualMachine")
	VolumeSnapshot = &Kind{Kind: kube.VolumeSnapshot, Custom: true}

	CDI            = customKind(cdiv1.GroupVersion, "CDI")
	CDIConfig      = customKind(cdiv1.GroupVersion, "CDIConfig")
	DataVolume     = customKind(cdiv1.GroupVersion, "DataVolume")
	DataImportCron = customKind(cdiv1.GroupVersion, "DataImportCron")
	// A cron would make its DataSource again.
	DataSource = &Kind{Kind: kube.NewKind(cdiv1.GroupVersion, "DataSource"), Custom: true, DeleteAfter: DataImportCron}
)

// AddToScheme registers the Go types of those kinds that have one.
var AddToScheme = new(runtime.NewSchemeBuilder(
	admissionv1.AddToScheme, appsv1.AddToScheme, corev1.AddToScheme, networkingv1.AddToScheme, policyv1.AddToScheme,
	rbacv1.AddToScheme, cdiv1.AddToScheme,
)).AddToScheme

// Name returns the kind's own name, such as Role.
func (k *Kind) Name() string { return k.Kind.Kind }

// Ref names an object of the kind.
func (k *Kind) Ref(namespace, name string) Ref { return Ref{Kind: k, Namespace: namespace, Name: name} }

// RefTo names an object of the kind that is at hand.
func (k *Kind) RefTo(obj metav1.Object) Ref { return k.Ref(obj.GetNamespace(), obj.GetName()) }
