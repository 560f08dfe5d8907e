package templates

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// This file has as much of KubeVirt's VirtualMachine as the templates use.

// present is a setting that is on by being there.
type present struct{}

type metadata struct {
	Name        string            `json:"name,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type virtualMachine struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metadata `json:"metadata"`
	Spec            struct {
		RunStrategy         string       `json:"runStrategy"`
		DataVolumeTemplates []dataVolume `json:"dataVolumeTemplates"`
		Template            instance     `json:"template"`
	} `json:"spec"`
}

type dataVolume struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metadata `json:"metadata"`
	Spec            struct {
		SourceRef reference `json:"sourceRef"`
		Storage   struct {
			Resources struct {
				Requests struct {
					Storage string `json:"storage"`
				} `json:"requests"`
			} `json:"resources"`
		} `json:"storage"`
	} `json:"spec"`
}

type reference struct {
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

type instance struct {
	Metadata metadata     `json:"metadata"`
	Spec     instanceSpec `json:"spec"`
}

type instanceSpec struct {
	Architecture                  string    `json:"architecture"`
	Domain                        domain    `json:"domain"`
	Networks                      []network `json:"networks"`
	Volumes                       []volume  `json:"volumes"`
	TerminationGracePeriodSeconds int       `json:"terminationGracePeriodSeconds"`
}

type network struct {
	Name string  `json:"name"`
	Pod  present `json:"pod"`
}

type volume struct {
	Name             string     `json:"name"`
	DataVolume       *reference `json:"dataVolume,omitempty"`
	CloudInitNoCloud *cloudInit `json:"cloudInitNoCloud,omitempty"`
}

type cloudInit struct {
	UserData string `json:"userData"`
}

type domain struct {
	CPU             cpu       `json:"cpu"`
	Memory          memory    `json:"memory"`
	Devices         devices   `json:"devices"`
	Features        *features `json:"features,omitempty"`
	Firmware        *firmware `json:"firmware,omitempty"`
	Clock           *clock    `json:"clock,omitempty"`
	IOThreadsPolicy string    `json:"ioThreadsPolicy,omitempty"`
}

type cpu struct {
	Sockets               int  `json:"sockets"`
	Cores                 int  `json:"cores"`
	Threads               int  `json:"threads"`
	DedicatedCPUPlacement bool `json:"dedicatedCpuPlacement,omitempty"`
	IsolateEmulatorThread bool `json:"isolateEmulatorThread,omitempty"`
}

type memory struct {
	Guest string `json:"guest"`
}

type devices struct {
	Disks                      []disk   `json:"disks"`
	Interfaces                 []nic    `json:"interfaces"`
	Inputs                     []input  `json:"inputs,omitempty"`
	RNG                        *present `json:"rng,omitempty"`
	TPM                        *tpm     `json:"tpm,omitempty"`
	NetworkInterfaceMultiqueue bool     `json:"networkInterfaceMultiqueue,omitempty"`
	UseVirtioTransitional      bool     `json:"useVirtioTransitional,omitempty"`
}

type disk struct {
	Name string     `json:"name"`
	Disk diskTarget `json:"disk"`
}

type diskTarget struct {
	Bus string `json:"bus"`
}

type nic struct {
	Name       string  `json:"name"`
	Model      string  `json:"model"`
	Masquerade present `json:"masquerade"`
}

type input struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Bus  string `json:"bus"`
}

type tpm struct {
	Persistent bool `json:"persistent"`
}

type firmware struct {
	Bootloader struct {
		EFI efi `json:"efi"`
	} `json:"bootloader"`
}

type efi struct {
	// SecureBoot is on unless it is spelled out.
	SecureBoot bool `json:"secureBoot"`
	Persistent bool `json:"persistent,omitempty"`
}

type features struct {
	ACPI   present  `json:"acpi"`
	APIC   *present `json:"apic,omitempty"`
	SMM    *present `json:"smm,omitempty"`
	HyperV *hyperV  `json:"hyperv,omitempty"`
}

// hyperV turns on each enlightenment that it has a field for.
type hyperV struct {
	Frequencies     present `json:"frequencies"`
	IPI             present `json:"ipi"`
	Reenlightenment present `json:"reenlightenment"`
	Relaxed         present `json:"relaxed"`
	Reset           present `json:"reset"`
	Runtime         present `json:"runtime"`
	SyNIC           present `json:"synic"`
	TLBFlush        present `json:"tlbflush"`
	VAPIC           present `json:"vapic"`
	VPIndex         present `json:"vpindex"`
	SyNICTimer      struct {
		Direct present `json:"direct"`
	} `json:"synictimer"`
	Spinlocks spinlocks `json:"spinlocks"`
}

type spinlocks struct {
	Retries int `json:"spinlocks"`
}

type clock struct {
	UTC   present `json:"utc"`
	Timer timers  `json:"timer"`
}

type timers struct {
	HPET   timer `json:"hpet"`
	HyperV timer `json:"hyperv"`
	PIT    timer `json:"pit"`
	RTC    timer `json:"rtc"`
}

type timer struct {
	Present    bool   `json:"present"`
	TickPolicy string `json:"tickPolicy,omitempty"`
}
