package component

import (
	"slices"
	"strings"

	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/foreign"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=kubevirt.io,resources=kubevirts,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=scheduling.k8s.io,resources=priorityclasses,resourceNames=kubevirt-cluster-critical,verbs=get;list;watch;create;patch;delete

// KubeVirtKind names the component that runs virtual machines.
const KubeVirtKind = "KubeVirt"

// SuggestedKubeVirt is the release that users are told to install.
const SuggestedKubeVirt = "v1.8.4"

const (
	kubeVirtRole         = "compute"
	kubeVirtVersionField = "observedKubeVirtVersion"
)

var kubeVirt = Component{
	GroupVersionKind:     schema.GroupVersionKind{Group: "kubevirt.io", Version: "v1", Kind: KubeVirtKind},
	CRD:                  "kubevirts.kubevirt.io",
	Name:                 hcov1.KubeVirtName,
	Namespaced:           true,
	Role:                 kubeVirtRole,
	Peer:                 &Peer{OldestTested: "1.7", NewestTested: "1.9"},
	BesideVirtOperator:   true,
	GuardsWorkloads:      true,
	ReportsGeneration:    true,
	VersionField:         kubeVirtVersionField,
	VersionEnv:           "KUBEVIRT_VERSION",
	PatchAnnotation:      hcov1.AnnotationKubeVirtPatch,
	AlwaysPatchable:      []string{"customizeComponents"},
	FieldsWithQuantities: []string{"resourceRequirements", "liveUpdateConfiguration", "networkBinding"},
	Spec:                 kubeVirtSpec,
	AfterPatch: func(spec map[string]any, in Input) {
		keepProductVersion(spec, in)
		disableUnaskedGates(spec, in)
	},
	Warn:        func(in Input) []string { return slices.Concat(drainWarnings(in), gateWarnings(in)) },
	Annotations: kubeVirtAnnotations,
}

// PriorityClass is the one that KubeVirt's pods need. Its own installer may ship one.
var PriorityClass = Accessory{
	Kind: kube.NewKind(schedulingv1.SchemeGroupVersion, "PriorityClass"), Name: "kubevirt-cluster-critical",
	Part: KubeVirtKind, EnabledBy: kubeVirt.APIKind(), MayBeForeign: true,
	Intent: func(in Input) apply.Intent {
		return apply.Intent{Object: &schedulingv1.PriorityClass{
			ObjectMeta:  metav1.ObjectMeta{Labels: appLabels(kubeVirtRole, in.OperatorVersion)},
			Value:       1_000_000_000,
			Description: "For the pods that run KubeVirt itself.",
		}}
	},
}

func kubeVirtSpec(in Input) (any, field.ErrorList) {
	certs, certProblems := certConfig(in.Spec)
	updates, updateProblems := workloadUpdates(in.Spec.WorkloadUpdateStrategy)
	configuration, configurationProblems := kubeVirtConfiguration(in)
	return &foreign.KubeVirtSpec{
		ProductName:             productName,
		ProductComponent:        kubeVirtRole,
		ProductVersion:          fixedVersion,
		ServiceMonitorNamespace: in.Namespace,
		UninstallStrategy:       UninstallStrategy(in.Spec),
		WorkloadUpdateStrategy:  updates,
		Certificates:            foreign.CertificateRotation{SelfSigned: certs},
		Infra:                   kubeVirtInfra(in),
		Workloads:               foreign.PodGroup{NodePlacement: in.Spec.Workloads.NodePlacement},
		Configuration:           configuration,
	}, slices.Concat(certProblems, updateProblems, configurationProblems, checkTLS(in.Spec), checkInfra(in.Spec), checkWorkloads(in.Spec))
}

// workloadUpdates leaves an empty list out: to KubeVirt that means no automatic update, and it has no default.
func workloadUpdates(strategy hcov1.WorkloadUpdateStrategy) (hcov1.WorkloadUpdateStrategy, field.ErrorList) {
	if len(strategy.WorkloadUpdateMethods) == 0 {
		strategy.WorkloadUpdateMethods = nil
	}
	problems := canonicalize(&strategy.BatchEvictionInterval, specPath.Child("workloadUpdateStrategy", "batchEvictionInterval"))
	return strategy, problems
}

// keepProductVersion leaves an existing resource the value that it has, unless a patch gives another.
func keepProductVersion(spec map[string]any, in Input) {
	const key = "productVersion"
	existing := in.Existing[KubeVirtKind]
	if existing == nil || spec[key] != fixedVersion {
		return
	}
	delete(spec, key)
	if value, found, _ := unstructured.NestedString(existing.Object, "spec", key); found {
		spec[key] = value
	}
}

func kubeVirtAnnotations(in Input) map[string]string {
	annotations := map[string]string{spareNodesAnnotation: strings.Join(spareNodes(in), ",")}
	if orZero(in.Spec.FeatureGates.AlignCPUs) {
		annotations["alpha.kubevirt.io/EmulatorThreadCompleteToEvenParity"] = ""
	}
	return annotations
}
