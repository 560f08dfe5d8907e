package validation

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/decode"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// fewestBytes is below any real size or rate. A value under it has lost its unit, or has m for Mi.
const fewestBytes = 1000

var (
	pciSelector = regexp.MustCompile(`^[[:xdigit:]]{4}:[[:xdigit:]]{4}$`)
	usbID       = regexp.MustCompile(`^[[:xdigit:]]{1,4}$`)

	nodeArchitectures = []string{"amd64", "arm64", "ppc64le", "riscv64", "s390x"}
)

// slips gathers warnings of values that the components accept, and nobody can have meant.
type slips []string

func slipsIn(spec hcov1.HyperConvergedSpec) []string {
	var s slips
	s.inDevices(settings.SpecPath.Child("permittedHostDevices"), api.OrZero(spec.PermittedHostDevices))
	s.inMigrations(settings.SpecPath.Child("liveMigrationConfig"), spec.LiveMigrationConfig)
	s.inUpdates(spec)
	s.inResources(spec)
	s.inNames(spec)
	for i, template := range spec.DataImportCronTemplates {
		s.inTemplate(goldenimages.TemplatesPath.Index(i), template)
	}
	return s
}

func (s *slips) inDevices(path *field.Path, devices hcov1.PermittedHostDevices) {
	const noUSBID = "matches no device: it should be four hexadecimal digits"
	for i, device := range devices.PCIHostDevices {
		at := path.Child("pciHostDevices").Index(i)
		s.expect(pciSelector.MatchString(device.PCIDeviceSelector), at.Child("pciDeviceSelector"), device.PCIDeviceSelector,
			"matches no device: it should be a vendor and product ID, such as 10DE:1EB8")
		s.resourceName(at, device.HostDevice)
	}
	for i, device := range devices.USBHostDevices {
		at := path.Child("usbHostDevices").Index(i)
		for j, selector := range device.Selectors {
			s.expect(usbID.MatchString(selector.Vendor), at.Child("selectors").Index(j).Child("vendor"), selector.Vendor, noUSBID)
			s.expect(usbID.MatchString(selector.Product), at.Child("selectors").Index(j).Child("product"), selector.Product, noUSBID)
		}
		s.resourceName(at, device.HostDevice)
	}
	for i, device := range devices.MediatedDevices {
		s.resourceName(path.Child("mediatedDevices").Index(i), device.HostDevice)
	}
}

func (s *slips) resourceName(path *field.Path, device hcov1.HostDevice) {
	s.expect(strings.Contains(device.ResourceName, "/") && len(validation.IsQualifiedName(device.ResourceName)) == 0,
		path.Child("resourceName"), device.ResourceName, "cannot be offered by a node: it should be a domain and a name, such as nvidia.com/T4")
}

func (s *slips) inMigrations(path *field.Path, config hcov1.LiveMigrationConfig) {
	if bandwidth, err := decode.Quantity(config.BandwidthPerMigration); err == nil {
		s.bytes(path.Child("bandwidthPerMigration"), bandwidth)
	}
	notNegative(s, path.Child("completionTimeoutPerGiB"), config.CompletionTimeoutPerGiB)
	notNegative(s, path.Child("progressTimeout"), config.ProgressTimeout)
	notNegative(s, path.Child("parallelMigrationsPerCluster"), config.ParallelMigrationsPerCluster)
	notNegative(s, path.Child("parallelOutboundMigrationsPerNode"), config.ParallelOutboundMigrationsPerNode)
}

func (s *slips) inUpdates(spec hcov1.HyperConvergedSpec) {
	path := settings.SpecPath.Child("workloadUpdateStrategy")
	for i, method := range spec.WorkloadUpdateStrategy.WorkloadUpdateMethods {
		s.expect(method == "LiveMigrate" || method == "Evict", path.Child("workloadUpdateMethods").Index(i), method, "is neither LiveMigrate nor Evict")
	}
	notNegative(s, path.Child("batchEvictionSize"), spec.WorkloadUpdateStrategy.BatchEvictionSize)

	path, live := settings.SpecPath.Child("liveUpdateConfiguration"), api.OrZero(spec.LiveUpdateConfiguration)
	notNegative(s, path.Child("maxCpuSockets"), live.MaxCPUSockets)
	notNegative(s, path.Child("maxHotplugRatio"), live.MaxHotplugRatio)
	s.bytes(path.Child("maxGuest"), api.OrZero(live.MaxGuest))
}

func (s *slips) inResources(spec hcov1.HyperConvergedSpec) {
	memory := func(path *field.Path, requests, limits corev1.ResourceList) {
		s.bytes(path.Child("requests", "memory"), requests[corev1.ResourceMemory])
		s.bytes(path.Child("limits", "memory"), limits[corev1.ResourceMemory])
	}
	imports := api.OrZero(api.OrZero(spec.ResourceRequirements).StorageWorkloads)
	memory(settings.SpecPath.Child("resourceRequirements", "storageWorkloads"), imports.Requests, imports.Limits)
	for _, name := range slices.Sorted(maps.Keys(spec.NetworkBinding)) {
		overhead := api.OrZero(spec.NetworkBinding[name].ComputeResourceOverhead)
		memory(settings.SpecPath.Child("networkBinding", name, "computeResourceOverhead"), overhead.Requests, overhead.Limits)
	}
}

func (s *slips) inNames(spec hcov1.HyperConvergedSpec) {
	class := func(key, name string) {
		s.expect(name == "" || len(validation.IsDNS1123Subdomain(name)) == 0, settings.SpecPath.Child(key), name, "is a name that no class can have")
	}
	class("scratchSpaceStorageClass", spec.ScratchSpaceStorageClass)
	class("vmStateStorageClass", spec.VMStateStorageClass)
	class("defaultRuntimeClass", spec.DefaultRuntimeClass)
	for i, registry := range api.OrZero(spec.StorageImport).InsecureRegistries {
		s.expect(!strings.Contains(registry, "://"), settings.SpecPath.Child("storageImport", "insecureRegistries").Index(i), registry,
			"matches no registry: it should be a host and port, with no scheme")
	}
}

func (s *slips) inTemplate(path *field.Path, template hcov1.DataImportCronTemplate) {
	if goldenimages.IsDisabled(template) {
		// An entry with a spec is the user's own image, which may well be turned off.
		builtIn := goldenimages.BuiltInNames()
		s.expect(template.Spec != nil || slices.Contains(builtIn, template.Name), path.Child("metadata", "name"), template.Name,
			"turns nothing off: the built-in images are "+strings.Join(builtIn, ", "))
		return
	}
	for _, arch := range sspv1.ParseArchitectures(template.Annotations[sspv1.AnnotationArchitectures]) {
		s.expect(slices.Contains(nodeArchitectures, arch), path.Child("metadata", "annotations").Key(sspv1.AnnotationArchitectures), arch,
			"matches no node: it should be an architecture such as amd64, arm64 or s390x")
	}
	cron := api.OrZero(template.Spec)
	s.expect(slices.Contains([]cdiv1.RetentionPolicy{"", cdiv1.RetainAll, cdiv1.RetainNone}, cron.RetentionPolicy),
		path.Child("spec", "retentionPolicy"), string(cron.RetentionPolicy), "is neither All nor None")
	volume, at := cron.Template.Spec, path.Child("spec", "template", "spec")
	s.bytes(at.Child("storage", "resources", "requests", "storage"), api.OrZero(volume.Storage).Resources.Requests[corev1.ResourceStorage])
	s.bytes(at.Child("pvc", "resources", "requests", "storage"), api.OrZero(volume.PVC).Resources.Requests[corev1.ResourceStorage])
}

func (s *slips) bytes(path *field.Path, value resource.Quantity) {
	s.expect(value.Sign() >= 0, path, value.String(), "is negative")
	s.expect(value.Sign() <= 0 || value.CmpInt64(fewestBytes) >= 0, path, value.String(), "is less than a kilobyte: write Mi for mebibytes, as m means thousandths")
}

func notNegative[T int | int32 | int64](s *slips, path *field.Path, value *T) {
	s.expect(api.OrZero(value) >= 0, path, fmt.Sprint(api.OrZero(value)), "is negative")
}

func (s *slips) expect(ok bool, path *field.Path, value, otherwise string) {
	if !ok {
		*s = append(*s, fmt.Sprintf("%s: %.64q %s", path, value, otherwise))
	}
}
