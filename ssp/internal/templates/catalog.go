package templates

import "fmt"

const (
	amd64 = "amd64"
	arm64 = "arm64"
	s390x = "s390x"
)

type workload string

const (
	server          workload = "server"
	desktop         workload = "desktop"
	highPerformance workload = "highperformance"
)

type size struct {
	flavor  string
	sockets int
	memory  string
}

var (
	small  = size{"small", 1, "2Gi"}
	medium = size{"medium", 1, "4Gi"}
	large  = size{"large", 2, "8Gi"}
)

func tiny(memory string) size { return size{"tiny", 1, memory} }

// system is an operating system. It has a template for each of its architectures, workloads and sizes.
type system struct {
	name, title, icon string
	// image names the DataSource to boot from, and the system in labels.
	image string
	// releases are the osinfo ids that it covers besides image, which are what consoles search for.
	releases []string
	// containerDisk is a public image of the system, if there is one.
	containerDisk string
	// user is the account that cloud-init gives a password.
	user string

	architectures []string
	// workloads starts with the default.
	workloads []workload
	sizes     []size

	minMemoryMiB, diskGiB int
	// minCores is how many cores in a socket the system demands, if one is not enough.
	minCores int

	windows, efi, tpm bool
	// oldVirtio means that the system's drivers predate virtio 1.0.
	oldVirtio  bool
	deprecated bool
}

var (
	everywhere  = []string{amd64, arm64, s390x}
	amd64Only   = []string{amd64}
	anyWorkload = []workload{server, desktop, highPerformance}
)

// Images returns the DataSources that the templates boot from, by architecture.
func Images() map[string][]string {
	images := map[string][]string{}
	for _, s := range catalog {
		for _, architecture := range s.architectures {
			images[architecture] = append(images[architecture], s.image)
		}
	}
	return images
}

var catalog = []system{
	{
		name: "centos-stream9", title: "CentOS Stream 9", icon: "centos", image: "centos-stream9", user: "centos",
		architectures: everywhere, workloads: []workload{server, desktop}, sizes: []size{tiny("1.5Gi"), small, medium, large},
		minMemoryMiB: 1536, diskGiB: 30, containerDisk: "quay.io/containerdisks/centos-stream:9",
	},
	{
		name: "centos6", title: "CentOS 6", icon: "centos", image: "centos6", user: "centos",
		architectures: amd64Only, workloads: []workload{server}, sizes: []size{tiny("1Gi"), small, medium, large},
		minMemoryMiB: 512, diskGiB: 30, oldVirtio: true, deprecated: true, releases: minorReleases("centos6", 10),
	},
	{
		name: "fedora", title: "Fedora", icon: "fedora", image: "fedora", user: "fedora",
		architectures: everywhere, workloads: anyWorkload, sizes: []size{small, medium, large},
		minMemoryMiB: 2048, diskGiB: 30, efi: true, containerDisk: "quay.io/containerdisks/fedora:latest", releases: []string{"fedora43"},
	},
	{
		name: "opensuse", title: "openSUSE", icon: "opensuse", image: "opensuse", user: "opensuse",
		architectures: amd64Only, workloads: []workload{server}, sizes: []size{small, medium, large},
		minMemoryMiB: 1024, diskGiB: 30, releases: []string{"opensuse15.5", "opensuse15.6", "opensuse16.0"},
	},
	{
		name: "rhel7", title: "Red Hat Enterprise Linux 7", icon: "rhel", image: "rhel7", user: "cloud-user",
		architectures: amd64Only, workloads: anyWorkload, sizes: []size{tiny("1Gi"), small, medium, large},
		minMemoryMiB: 1024, diskGiB: 30, releases: minorReleases("rhel7", 9),
	},
	{
		name: "rhel8", title: "Red Hat Enterprise Linux 8", icon: "rhel", image: "rhel8", user: "cloud-user",
		architectures: []string{amd64, s390x}, workloads: anyWorkload, sizes: []size{tiny("1.5Gi"), small, medium, large},
		minMemoryMiB: 1536, diskGiB: 30, releases: minorReleases("rhel8", 10),
	},
	{
		name: "rhel9", title: "Red Hat Enterprise Linux 9", icon: "rhel", image: "rhel9", user: "cloud-user",
		architectures: everywhere, workloads: anyWorkload, sizes: []size{tiny("1.5Gi"), small, medium, large},
		minMemoryMiB: 1536, diskGiB: 30, efi: true, releases: minorReleases("rhel9", 8),
	},
	{
		name: "ubuntu", title: "Ubuntu", icon: "ubuntu", image: "ubuntu", user: "ubuntu",
		architectures: everywhere, workloads: []workload{server, desktop}, sizes: []size{{small.flavor, 1, "3Gi"}, medium, large},
		minMemoryMiB: 2048, diskGiB: 30, containerDisk: "quay.io/containerdisks/ubuntu:24.04",
		releases: []string{"ubuntu18.04", "ubuntu20.04", "ubuntu22.04", "ubuntu24.04", "ubuntu25.10"},
	},
	windows("10", desktop, system{title: "Windows 10", minMemoryMiB: 2048, diskGiB: 60}),
	windows("11", desktop, system{title: "Windows 11", minMemoryMiB: 4096, diskGiB: 64, tpm: true, minCores: 2}),
	windows("2k16", server, system{title: "Windows Server 2016", minMemoryMiB: 512, diskGiB: 60}),
	windows("2k19", server, system{title: "Windows Server 2019", minMemoryMiB: 512, diskGiB: 60}),
	windows("2k22", server, system{title: "Windows Server 2022", minMemoryMiB: 512, diskGiB: 60, tpm: true}),
	windows("2k25", server, system{title: "Windows Server 2025", minMemoryMiB: 512, diskGiB: 64, tpm: true}),
}

// minorReleases returns the ids from major.0 up to and including the last.
func minorReleases(major string, last int) (ids []string) {
	for minor := range last + 1 {
		ids = append(ids, fmt.Sprintf("%s.%d", major, minor))
	}
	return ids
}

// windows fills in what all releases of Windows share.
func windows(release string, usual workload, s system) system {
	s.name, s.image, s.icon = "windows"+release, "win"+release, "windows"
	s.architectures, s.workloads, s.sizes = amd64Only, []workload{usual, highPerformance}, []size{medium, large}
	s.windows, s.efi = true, true
	return s
}

// variant is what one template is made from.
type variant struct {
	system       system
	architecture string
	workload     workload
	size         size
}

func variants() []variant {
	var all []variant
	for _, system := range catalog {
		for _, architecture := range system.architectures {
			for _, workload := range system.workloads {
				for _, size := range system.sizes {
					all = append(all, variant{system, architecture, workload, size})
				}
			}
		}
	}
	return all
}

func (v variant) name() string {
	name := v.system.name + "-" + string(v.workload) + "-" + v.size.flavor
	if v.architecture != amd64 {
		name += "-" + v.architecture
	}
	return name
}

// isDefault reports whether this is the variant to offer first for its system and architecture.
func (v variant) isDefault() bool {
	usual := small
	if v.system.windows {
		usual = medium
	}
	return v.workload == v.system.workloads[0] && v.size.flavor == usual.flavor
}
