package smoke

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/guests"
	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/api"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/peers"
)

// DefaultContainerDisk is KubeVirt's own small demo image.
const DefaultContainerDisk = "quay.io/kubevirt/cirros-container-disk-demo:" + peers.SuggestedKubeVirt

// name is that of the machine, its disk and its migration.
const name = "test"

var (
	machineKind   = guests.DefinitionKind
	instanceKind  = guests.InstanceKind
	migrationKind = guests.MigrationKind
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

// Nodes is what the machine has to fit in the nodes that run workloads.
type Nodes struct {
	// tolerations are those that KubeVirt gives to virt-handler, and not to machines.
	tolerations  []corev1.Toleration
	architecture string
}

// nodesOf goes by KubeVirt's resource, which has the overrides too.
func nodesOf(kubeVirt *unstructured.Unstructured) Nodes {
	var workloads foreign.PodGroup
	stored, _, _ := unstructured.NestedMap(kubeVirt.Object, "spec", "workloads")
	_ = decode.Into(stored, &workloads) // KubeVirt's schema has the same types.
	return Nodes{
		tolerations:  api.OrZero(workloads.NodePlacement).Tolerations,
		architecture: statusOf(kubeVirt, "defaultArchitecture"),
	}
}

type fields = map[string]any

func machine(namespace string, disk Disk, nodes Nodes) *unstructured.Unstructured {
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
	spec["template"] = fields{"spec": instanceSpec(volume, memory, nodes)}
	return object(machineKind, namespace, spec)
}

func instanceSpec(volume fields, memory string, nodes Nodes) fields {
	domain := fields{"memory": fields{"guest": memory}, "devices": fields{
		"disks":      []any{fields{"name": name, "disk": fields{"bus": "virtio"}}},
		"interfaces": []any{fields{"name": "default", "masquerade": fields{}}}, // The default, a bridge, cannot migrate.
		// This overrides a cluster that has switched the log off.
		"logSerialConsole": true,
	}}
	if nodes.architecture == "amd64" { // Only there is a BIOS, which otherwise says on the screen alone that it cannot boot.
		domain["firmware"] = fields{"bootloader": fields{"bios": fields{"useSerial": true}}}
	}
	spec := fields{
		// Neither a drain nor the clean-up should wait for this machine.
		"evictionStrategy": "None", "terminationGracePeriodSeconds": int64(0),
		"domain":   domain,
		"networks": []any{fields{"name": "default", "pod": fields{}}},
		"volumes":  []any{volume},
	}
	var tolerations []any
	for _, toleration := range nodes.tolerations {
		converted, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&toleration) // It has only strings and a number.
		tolerations = append(tolerations, converted)
	}
	if len(tolerations) > 0 {
		spec["tolerations"] = tolerations
	}
	return spec
}

func migration(namespace string) *unstructured.Unstructured {
	return object(migrationKind, namespace, fields{"vmiName": name})
}

func object(kind kube.Kind, namespace string, spec fields) *unstructured.Unstructured {
	obj := plan.Identity(kind, namespace, name)
	obj.Object["spec"] = spec
	return obj
}
