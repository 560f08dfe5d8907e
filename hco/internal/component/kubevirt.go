package component

import (
	"slices"

	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/foreign"
	"keelson.dev/shared/api"
)

// +kubebuilder:rbac:groups=kubevirt.io,resources=kubevirts,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=scheduling.k8s.io,resources=priorityclasses,resourceNames=kubevirt-cluster-critical,verbs=get;list;watch;create;patch;delete

const kubeVirtRole = "compute"

var kubeVirt = Component{
	GroupVersionKind:     schema.GroupVersionKind{Group: "kubevirt.io", Version: "v1", Kind: "KubeVirt"},
	CRD:                  "kubevirts.kubevirt.io",
	Name:                 hcov1.KubeVirtName,
	Namespaced:           true,
	Role:                 kubeVirtRole,
	GuardsWorkloads:      true,
	ReportsGeneration:    true,
	VersionField:         "observedKubeVirtVersion",
	VersionEnv:           "KUBEVIRT_VERSION",
	PatchAnnotation:      hcov1.AnnotationKubeVirtPatch,
	AlwaysPatchable:      []string{"customizeComponents"},
	FieldsWithQuantities: []string{"resourceRequirements", "liveUpdateConfiguration", "networkBinding"},
	Spec:                 kubeVirtSpec,
	Annotations: func(in Input) map[string]string {
		if orZero(in.Spec.FeatureGates.AlignCPUs) {
			return map[string]string{"alpha.kubevirt.io/EmulatorThreadCompleteToEvenParity": ""}
		}
		return nil
	},
	PriorityClass: &schedulingv1.PriorityClass{
		ObjectMeta:  metav1.ObjectMeta{Name: "kubevirt-cluster-critical"},
		Value:       1_000_000_000,
		Description: "For the pods that run KubeVirt itself.",
	},
}

func kubeVirtSpec(in Input) (any, field.ErrorList) {
	certs, certProblems := certConfig(in.Spec)
	updates, updateProblems := workloadUpdates(in.Spec.WorkloadUpdateStrategy)
	configuration, configurationProblems := kubeVirtConfiguration(in)
	return &foreign.KubeVirtSpec{
		ProductName:             productName,
		ProductComponent:        kubeVirtRole,
		ProductVersion:          in.OperatorVersion,
		ServiceMonitorNamespace: in.Namespace,
		UninstallStrategy:       UninstallStrategy(in.Spec),
		WorkloadUpdateStrategy:  updates,
		Certificates:            foreign.CertificateRotation{SelfSigned: certs},
		Infra:                   kubeVirtInfra(in.Spec.Infra.NodePlacement, in.Cluster),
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

// kubeVirtInfra asks for one replica where two could not be spread. KubeVirt prefers the control plane
// unless it is given a placement, so a cluster whose control plane has no Nodes gives it an empty one.
func kubeVirtInfra(placement *api.NodePlacement, cluster Cluster) foreign.PodGroup {
	hosts := cluster.ControlPlaneNodes
	if hosts == 0 && placement == nil {
		hosts, placement = cluster.WorkerNodes, &api.NodePlacement{}
	}
	infra := foreign.PodGroup{NodePlacement: placement}
	if hosts < 2 {
		infra.Replicas = 1
	}
	return infra
}
