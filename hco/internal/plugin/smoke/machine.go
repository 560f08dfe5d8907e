package smoke

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

// DefaultContainerDisk is KubeVirt's own small demo image.
const DefaultContainerDisk = "quay.io/kubevirt/cirros-container-disk-demo:" + component.SuggestedKubeVirt

// name is that of the machine, its disk and its migration.
const name = "test"

var (
	kubeVirtV1    = schema.GroupVersion{Group: "kubevirt.io", Version: "v1"}
	machineKind   = kube.NewKind(kubeVirtV1, "VirtualMachine")
	instanceKind  = kube.NewKind(kubeVirtV1, "VirtualMachineInstance")
	migrationKind = kube.NewKind(kubeVirtV1, "VirtualMachineInstanceMigration")
)

// Disk is what the machine boots from: a clone of a golden image if DataSource is set, or else a container disk.
type Disk struct {
	DataSource client.ObjectKey
	// StorageClass is for the clone. With "", it gets the default one.
	StorageClass  string
	ContainerDisk string
}

func (d Disk) isClone() bool { return d.DataSource.Name != "" }

func (d Disk) String() string {
	if d.isClone() {
		return "a clone of the golden image " + d.DataSource.String()
	}
	return "the container disk " + cmp.Or(d.ContainerDisk, DefaultContainerDisk)
}

type fields = map[string]any

func machine(namespace string, disk Disk) *unstructured.Unstructured {
	volume, memory := fields{"name": name, "containerDisk": fields{"image": cmp.Or(disk.ContainerDisk, DefaultContainerDisk)}}, "512Mi"
	spec := fields{"runStrategy": "Once"} // A restart would hide a crash.
	if disk.isClone() {
		storage := fields{} // CDI takes the size from the source, and the modes from the storage class.
		if disk.StorageClass != "" {
			storage["storageClassName"] = disk.StorageClass
		}
		volume, memory = fields{"name": name, "dataVolume": fields{"name": name}}, "1Gi"
		spec["dataVolumeTemplates"] = []any{fields{"metadata": fields{"name": name}, "spec": fields{
			"sourceRef": fields{"kind": "DataSource", "namespace": disk.DataSource.Namespace, "name": disk.DataSource.Name}, "storage": storage,
		}}}
	}
	spec["template"] = fields{"spec": fields{
		// Neither a drain nor the clean-up should wait for this machine.
		"evictionStrategy": "None", "terminationGracePeriodSeconds": int64(0),
		"domain": fields{"memory": fields{"guest": memory}, "devices": fields{
			"disks":      []any{fields{"name": name, "disk": fields{"bus": "virtio"}}},
			"interfaces": []any{fields{"name": "default", "masquerade": fields{}}}, // The default, a bridge, cannot migrate.
		}},
		"networks": []any{fields{"name": "default", "pod": fields{}}},
		"volumes":  []any{volume},
	}}
	return object(machineKind, namespace, spec)
}

func migration(namespace string) *unstructured.Unstructured {
	return object(migrationKind, namespace, fields{"vmiName": name})
}

func object(kind kube.Kind, namespace string, spec fields) *unstructured.Unstructured {
	obj := plan.Identity(kind, namespace, name)
	obj.Object["spec"] = spec
	return obj
}
