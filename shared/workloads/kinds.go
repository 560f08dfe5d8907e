package workloads

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

var (
	kubevirt = schema.GroupVersion{Group: "kubevirt.io", Version: "v1"}
	cdi      = schema.GroupVersion{Group: "cdi.kubevirt.io", Version: "v1beta1"}

	// The peers' releases serve these groups in different versions. Each is given in the likeliest.
	snapshots     = schema.GroupVersion{Group: "snapshot.kubevirt.io", Version: "v1beta1"}
	pools         = schema.GroupVersion{Group: "pool.kubevirt.io", Version: "v1alpha1"}
	instancetypes = schema.GroupVersion{Group: "instancetype.kubevirt.io", Version: "v1beta1"}
	quotas        = schema.GroupVersion{Group: "aaq.kubevirt.io", Version: "v1alpha1"}

	// DataVolume is a workload, unless it is disposable. See [IsDisposable].
	DataVolume = kube.NewKind(cdi, "DataVolume")
	crons      = kube.NewKind(cdi, "DataImportCron")
	sources    = kube.NewKind(cdi, "DataSource")
)

// All returns every kind that blocks the uninstall of the whole stack.
func All() []kube.Kind {
	return []kube.Kind{
		kube.NewKind(kubevirt, "VirtualMachine"),
		kube.NewKind(kubevirt, "VirtualMachineInstance"),
		DataVolume,
		kube.NewKind(kubevirt, "VirtualMachineInstanceReplicaSet"),
		crons,
		sources,
		kube.NewKind(snapshots, "VirtualMachineSnapshot"),
		kube.NewKind(pools, "VirtualMachinePool"),
		kube.NewKind(instancetypes, "VirtualMachineInstancetype"),
		kube.NewKind(instancetypes, "VirtualMachineClusterInstancetype"),
		kube.NewKind(instancetypes, "VirtualMachinePreference"),
		kube.NewKind(instancetypes, "VirtualMachineClusterPreference"),
		kube.NewKind(quotas, "ApplicationAwareResourceQuota"),
		kube.NewKind(quotas, "ApplicationAwareClusterResourceQuota"),
	}
}

// InGroup returns the kinds that go with the component of an API group.
func InGroup(group string) []kube.Kind {
	return slices.DeleteFunc(All(), func(kind kube.Kind) bool { return ComponentGroup(kind) != group })
}

// ComponentGroup returns the API group of the component that takes a kind of workload along.
func ComponentGroup(kind kube.Kind) string {
	if kind.Group == cdi.Group || kind.Group == quotas.Group {
		return kind.Group
	}
	return kubevirt.Group
}

// Disks returns the kinds that hold data and outlive an uninstall, but not their namespace.
func Disks() []kube.Kind { return []kube.Kind{kube.Claim, kube.VolumeSnapshot} }

func versionVaries(kind kube.Kind) bool {
	return slices.Contains([]schema.GroupVersion{snapshots, pools, instancetypes, quotas}, kind.GroupVersion())
}

// OtherVersion returns the version in which the cluster stores a kind whose version varies. It is "" if that is
// the usual one, or if there is no such kind.
func OtherVersion(ctx context.Context, reader client.Reader, kind kube.Kind) (string, error) {
	if !versionVaries(kind) {
		return "", nil
	}
	crd := kube.CRD.Empty()
	if err := reader.Get(ctx, client.ObjectKey{Name: kind.CRDName()}, crd); err != nil {
		return "", client.IgnoreNotFound(err)
	}
	versions, _, _ := unstructured.NestedStringSlice(crd.Object, "status", "storedVersions")
	if len(versions) == 0 || versions[len(versions)-1] == kind.Version {
		return "", nil
	}
	return versions[len(versions)-1], nil
}
