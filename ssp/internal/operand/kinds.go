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
)

// Kind is a kind of object that operands deal with. There is one value for each, so pointers compare.
type Kind struct {
	Version schema.GroupVersion
	Name    string
	Plural  string
	// Outlives is a kind whose unwanted objects must be gone before any of this kind is deleted.
	// It comes earlier in Operand.Owns.
	Outlives *Kind
}

// The kinds.
var (
	Namespace     = &Kind{Version: corev1.SchemeGroupVersion, Name: "Namespace", Plural: "namespaces"}
	PVC           = &Kind{Version: corev1.SchemeGroupVersion, Name: "PersistentVolumeClaim", Plural: "persistentvolumeclaims"}
	Role          = &Kind{Version: rbacv1.SchemeGroupVersion, Name: "Role", Plural: "roles"}
	RoleBinding   = &Kind{Version: rbacv1.SchemeGroupVersion, Name: "RoleBinding", Plural: "rolebindings"}
	ClusterRole   = &Kind{Version: rbacv1.SchemeGroupVersion, Name: "ClusterRole", Plural: "clusterroles"}
	NetworkPolicy = &Kind{Version: networkingv1.SchemeGroupVersion, Name: "NetworkPolicy", Plural: "networkpolicies"}

	ServiceAccount     = &Kind{Version: corev1.SchemeGroupVersion, Name: "ServiceAccount", Plural: "serviceaccounts"}
	Secret             = &Kind{Version: corev1.SchemeGroupVersion, Name: "Secret", Plural: "secrets"}
	Service            = &Kind{Version: corev1.SchemeGroupVersion, Name: "Service", Plural: "services"}
	ClusterRoleBinding = &Kind{Version: rbacv1.SchemeGroupVersion, Name: "ClusterRoleBinding", Plural: "clusterrolebindings"}
	Deployment         = &Kind{Version: appsv1.SchemeGroupVersion, Name: "Deployment", Plural: "deployments"}
	DisruptionBudget   = &Kind{Version: policyv1.SchemeGroupVersion, Name: "PodDisruptionBudget", Plural: "poddisruptionbudgets"}

	Webhooks      = &Kind{Version: admissionv1.SchemeGroupVersion, Name: "ValidatingWebhookConfiguration", Plural: "validatingwebhookconfigurations"}
	Policy        = &Kind{Version: admissionv1.SchemeGroupVersion, Name: "ValidatingAdmissionPolicy", Plural: "validatingadmissionpolicies"}
	PolicyBinding = &Kind{Version: admissionv1.SchemeGroupVersion, Name: "ValidatingAdmissionPolicyBinding", Plural: "validatingadmissionpolicybindings"}

	Template       = &Kind{Version: schema.GroupVersion{Group: "template.openshift.io", Version: "v1"}, Name: "Template", Plural: "templates"}
	VirtualMachine = &Kind{Version: schema.GroupVersion{Group: "kubevirt.io", Version: "v1"}, Name: "VirtualMachine", Plural: "virtualmachines"}

	CDI            = &Kind{Version: cdiv1.GroupVersion, Name: "CDI", Plural: "cdis"}
	CDIConfig      = &Kind{Version: cdiv1.GroupVersion, Name: "CDIConfig", Plural: "cdiconfigs"}
	DataVolume     = &Kind{Version: cdiv1.GroupVersion, Name: "DataVolume", Plural: "datavolumes"}
	DataImportCron = &Kind{Version: cdiv1.GroupVersion, Name: "DataImportCron", Plural: "dataimportcrons"}
	// A cron would make its DataSource again.
	DataSource = &Kind{Version: cdiv1.GroupVersion, Name: "DataSource", Plural: "datasources", Outlives: DataImportCron}

	VolumeSnapshot = &Kind{
		Version: schema.GroupVersion{Group: "snapshot.storage.k8s.io", Version: "v1"},
		Name:    "VolumeSnapshot", Plural: "volumesnapshots",
	}
)

// AddToScheme registers the Go types of those kinds that have one.
var AddToScheme = new(runtime.NewSchemeBuilder(
	admissionv1.AddToScheme, appsv1.AddToScheme, corev1.AddToScheme, networkingv1.AddToScheme, policyv1.AddToScheme,
	rbacv1.AddToScheme, cdiv1.AddToScheme,
)).AddToScheme

// GVK returns the kind's group, version and name.
func (k *Kind) GVK() schema.GroupVersionKind { return k.Version.WithKind(k.Name) }

// ListGVK returns the same for a list of the kind.
func (k *Kind) ListGVK() schema.GroupVersionKind { return k.Version.WithKind(k.Name + "List") }

// Resource returns the kind's place in the API.
func (k *Kind) Resource() schema.GroupVersionResource { return k.Version.WithResource(k.Plural) }

// CRD returns the name of the CustomResourceDefinition of an optional kind.
func (k *Kind) CRD() string { return k.Resource().GroupResource().String() }

// Ref names an object of the kind.
func (k *Kind) Ref(namespace, name string) Ref { return Ref{Kind: k, Namespace: namespace, Name: name} }

func (k *Kind) refTo(obj metav1.Object) Ref { return k.Ref(obj.GetNamespace(), obj.GetName()) }
