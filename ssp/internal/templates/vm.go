package templates

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	vmName = "${NAME}"

	rootDisk      = "rootdisk"
	cloudInitDisk = "cloudinitdisk"
	podNetwork    = "default"

	virtio = "virtio"
	sata   = "sata"
)

// The password is a block scalar, so that whatever a user types on one line stays text.
const userData = `#cloud-config
user: %s
password: |-
  ${CLOUD_USER_PASSWORD}
chpasswd: {expire: false}
`

func (v variant) virtualMachine(templateNamespace string) virtualMachine {
	vm := virtualMachine{
		TypeMeta: metav1.TypeMeta{APIVersion: "kubevirt.io/v1", Kind: "VirtualMachine"},
		Metadata: metadata{
			Name: vmName,
			Labels: map[string]string{
				"app":                               vmName,
				"vm.kubevirt.io/template":           v.name(),
				"vm.kubevirt.io/template.namespace": templateNamespace,
				"vm.kubevirt.io/template.version":   Version,
				"vm.kubevirt.io/template.revision":  "1",
			},
			Annotations: map[string]string{"vm.kubevirt.io/validations": v.system.rules()},
		},
	}
	vm.Spec.RunStrategy = "Halted"
	vm.Spec.DataVolumeTemplates = []dataVolume{v.rootVolume()}
	vm.Spec.Template = instance{
		Metadata: metadata{
			Labels: map[string]string{"kubevirt.io/domain": vmName, "kubevirt.io/size": v.size.flavor},
			Annotations: map[string]string{
				"vm.kubevirt.io/os":       v.system.name,
				"vm.kubevirt.io/workload": string(v.workload),
				"vm.kubevirt.io/flavor":   v.size.flavor,
			},
		},
		Spec: v.instanceSpec(),
	}
	return vm
}

func (v variant) rootVolume() dataVolume {
	root := dataVolume{
		TypeMeta: metav1.TypeMeta{APIVersion: "cdi.kubevirt.io/v1beta1", Kind: "DataVolume"},
		Metadata: metadata{Name: vmName},
	}
	root.Spec.SourceRef = reference{Kind: "DataSource", Namespace: "${DATA_SOURCE_NAMESPACE}", Name: "${DATA_SOURCE_NAME}"}
	root.Spec.Storage.Resources.Requests.Storage = fmt.Sprintf("%dGi", v.system.diskGiB)
	return root
}

func (v variant) instanceSpec() instanceSpec {
	spec := instanceSpec{
		Architecture: v.architecture,
		Domain:       v.domain(),
		Networks:     []network{{Name: podNetwork}},
		Volumes:      []volume{{Name: rootDisk, DataVolume: &reference{Name: vmName}}},
	}
	if v.system.windows {
		fitWindows(&spec)
	} else {
		v.fitLinux(&spec)
	}
	return spec
}

func (v variant) domain() domain {
	bus, model := virtio, virtio
	if v.system.windows && v.workload != highPerformance {
		bus, model = sata, "e1000e" // Windows comes without virtio drivers.
	}
	d := domain{
		CPU:    cpu{Sockets: v.size.sockets, Cores: max(1, v.system.minCores), Threads: 1},
		Memory: memory{Guest: v.size.memory},
		Devices: devices{
			Disks:                      []disk{{Name: rootDisk, Disk: diskTarget{Bus: bus}}},
			Interfaces:                 []nic{{Name: podNetwork, Model: model}},
			NetworkInterfaceMultiqueue: model == virtio && v.size.sockets > 1,
			UseVirtioTransitional:      v.system.oldVirtio,
		},
	}
	if v.workload == highPerformance {
		d.CPU.DedicatedCPUPlacement, d.CPU.IsolateEmulatorThread, d.IOThreadsPolicy = true, true, "shared"
	}
	if v.system.tpm {
		d.Devices.TPM = &tpm{Persistent: true} // Keys that are sealed in it must survive a restart.
	}

	secureBoot := v.system.efi && v.architecture == amd64 // It needs SMM, which only x86 has.
	if secureBoot {
		d.Features = &features{SMM: &present{}}
	}
	if v.system.efi && v.architecture != s390x {
		d.Firmware = &firmware{}
		d.Firmware.Bootloader.EFI = efi{SecureBoot: secureBoot, Persistent: v.system.tpm}
	}
	return d
}

func (v variant) fitLinux(spec *instanceSpec) {
	spec.TerminationGracePeriodSeconds = 180
	spec.Volumes = append(spec.Volumes, volume{Name: cloudInitDisk, CloudInitNoCloud: &cloudInit{UserData: fmt.Sprintf(userData, v.system.user)}})

	devices := &spec.Domain.Devices
	devices.Disks = append(devices.Disks, disk{Name: cloudInitDisk, Disk: diskTarget{Bus: virtio}})
	devices.RNG = &present{}
	if v.workload == desktop {
		devices.Inputs = tablet(virtio)
	}
}

func fitWindows(spec *instanceSpec) {
	spec.TerminationGracePeriodSeconds = 3600 // It installs updates as it shuts down.
	spec.Domain.Devices.Inputs = tablet("usb")
	spec.Domain.Features = &features{APIC: &present{}, SMM: &present{}, HyperV: &hyperV{Spinlocks: spinlocks{Retries: 8191}}}
	spec.Domain.Clock = &clock{Timer: timers{
		HPET:   timer{Present: false},
		HyperV: timer{Present: true},
		PIT:    timer{Present: true, TickPolicy: "delay"},
		RTC:    timer{Present: true, TickPolicy: "catchup"},
	}}
}

// tablet keeps the pointer in step with that of a remote console.
func tablet(bus string) []input { return []input{{Name: "tablet", Type: "tablet", Bus: bus}} }
