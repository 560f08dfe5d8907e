package dump

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plugin/references"
	"keelson.dev/shared/kube"
)

// The kinds that are dumped besides the HyperConverged and its components. The ClusterRole keelson-viewer must allow
// each of them. None is Secret or ConfigMap.
var (
	// operatorKinds are dumped from each namespace in which the stack's pods run.
	operatorKinds = []kube.Kind{
		kube.Lease, kube.Deployment, kube.Pod, kind("apps/v1", "DaemonSet"), kind("batch/v1", "CronJob"),
		kind("v1", "Service"), kind("discovery.k8s.io/v1", "EndpointSlice"), kind("policy/v1", "PodDisruptionBudget"), policyKind, quotaKind,
		kind("operators.coreos.com/v1alpha1", "Subscription"), kind("operators.coreos.com/v2", "OperatorCondition"),
	}
	// imageKinds are dumped from each namespace of golden images.
	imageKinds = []kube.Kind{kube.Claim, kube.VolumeSnapshot, policyKind, quotaKind}

	// The kinds below are dumped from the whole cluster.
	goldenKinds = []kube.Kind{kind(cdiVersion, "DataImportCron"), kind(cdiVersion, "DataSource"), kind(cdiVersion, "CDIConfig")}

	clusterKinds = []kube.Kind{
		nodeKind, upstream.ValidatingKind, upstream.MutatingKind, kube.APIService, references.StorageClass, kind(cdiVersion, "StorageProfile"),
	}
	workloadKinds = []kube.Kind{
		kind(cdiVersion, "DataVolume"), kind(kubeVirtVersion, "VirtualMachine"), kind(kubeVirtVersion, "VirtualMachineInstance"),
		kind(kubeVirtVersion, "VirtualMachineInstanceMigration"),
	}

	nodeKind   = kind("v1", "Node")
	quotaKind  = kind("v1", "ResourceQuota")
	policyKind = kind("networking.k8s.io/v1", "NetworkPolicy")
)

const (
	cdiVersion      = "cdi.kubevirt.io/v1beta1"
	kubeVirtVersion = "kubevirt.io/v1"
)

func kind(apiVersion, name string) kube.Kind {
	return kube.KindOf(schema.FromAPIVersionAndKind(apiVersion, name))
}
