package component

import (
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=kubevirt.io,resources=kubevirts,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=scheduling.k8s.io,resources=priorityclasses,resourceNames=kubevirt-cluster-critical,verbs=get;list;watch;create;patch;delete

// KubeVirtKind names the component that runs virtual machines.
const KubeVirtKind = kubevirt.Kind

var kubeVirt = Component{
	GroupVersionKind:     schema.GroupVersionKind{Group: "kubevirt.io", Version: "v1", Kind: KubeVirtKind},
	CRD:                  "kubevirts.kubevirt.io",
	Name:                 hcov1.KubeVirtName,
	Namespaced:           true,
	Role:                 kubevirt.Role,
	Peer:                 &Peer{OldestTested: "1.7", NewestTested: "1.9", PodSettings: kubevirt.PodSettings},
	BesideVirtOperator:   true,
	GuardsWorkloads:      true,
	ReportsGeneration:    true,
	VersionField:         kubevirt.VersionField,
	VersionEnv:           "KUBEVIRT_VERSION",
	OverrideField:        kubevirt.OverrideField,
	Gates:                kubevirt.Gates,
	Lint:                 kubevirt.Lint,
	PatchAnnotation:      hcov1.AnnotationKubeVirtPatch,
	AlwaysPatchable:      []string{"customizeComponents"},
	FieldsWithQuantities: []string{"resourceRequirements", "liveUpdateConfiguration", "networkBinding"},
	TLSField:             []string{"configuration", "tlsConfiguration"},
	Spec:                 kubevirt.Spec,
	AfterPatch:           kubevirt.AfterPatch,
	Warn:                 kubevirt.Warnings,
	Annotations:          kubevirt.Annotations,
}

// PriorityClass is the priority class that KubeVirt's pods need. KubeVirt's own manifests may have created it.
var PriorityClass = Accessory{
	Kind: kube.NewKind(schedulingv1.SchemeGroupVersion, "PriorityClass"), Name: "kubevirt-cluster-critical",
	Part: KubeVirtKind, EnabledBy: kubeVirt.APIKind(), MayBeForeign: true,
	Intent: func(in settings.Input) apply.Intent {
		return apply.Intent{Object: &schedulingv1.PriorityClass{
			ObjectMeta:  metav1.ObjectMeta{Labels: appLabels(kubevirt.Role, in.OperatorVersion)},
			Value:       1_000_000_000,
			Description: "For the pods that run KubeVirt itself.",
		}}
	},
}
