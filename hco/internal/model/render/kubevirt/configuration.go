package kubevirt

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/ciphers"
	"keelson.dev/shared/decode"
)

func configurationOf(in settings.Input) (foreign.Configuration, field.ErrorList) {
	spec := in.Spec
	migrations, migrationProblems := liveMigrations(spec.LiveMigrationConfig)
	mediated, mediatedProblems := mediatedDevices(in)
	client, tuningProblems := clientTuning(in.HyperConverged)
	options, resources := api.OrZero(spec.VirtualMachineOptions), api.OrZero(spec.ResourceRequirements)

	c := foreign.Configuration{
		Developer: foreign.DeveloperConfiguration{
			FeatureGates:       featureGates(in),
			MemoryOvercommit:   api.OrZero(spec.HigherWorkloadDensity).MemoryOvercommitPercentage,
			CPUAllocationRatio: resources.VMICPUAllocationRatio,
			LogVerbosity:       api.OrZero(spec.LogVerbosityConfig).KubeVirt,
			DiskVerification:   foreign.DiskVerification{MemoryLimit: resource.MustParse("2G")},
		},
		Migrations: migrations,
		Network:    foreign.Network{DefaultInterface: "masquerade", Binding: networkBindings(spec.NetworkBinding)},
		SMBIOS:     foreign.SMBIOS{Manufacturer: "KubeVirt", Product: "None", Family: "KubeVirt"},
		Architectures: foreign.Architectures{
			AMD64:   foreign.Machine{Type: "q35", Allowed: []string{"q35*", "pc-q35*"}, Firmware: amd64Firmware(in)},
			ARM64:   foreign.Machine{Type: "virt", Allowed: []string{"virt*"}, Firmware: "/usr/share/AAVMF"},
			S390X:   foreign.Machine{Type: "s390-ccw-virtio", Allowed: []string{"s390-ccw-virtio*"}},
			Default: DefaultArchitecture(in),
		},
		TLS:                  tlsOf(settings.TLSProfile(spec)),
		PermittedHostDevices: hostDevices(spec.PermittedHostDevices),
		MediatedDevices:      mediated,
		VirtualMachineOptions: foreign.VirtualMachineOptions{
			DisableFreePageReporting: foreign.On(api.OrZero(options.DisableFreePageReporting)),
			DisableSerialConsoleLog:  foreign.On(api.OrZero(options.DisableSerialConsoleLog)),
		},
		API: client, Webhook: client, Controller: client, Handler: client,

		ObsoleteCPUModels:       obsoleteCPUs(api.OrZero(spec.ObsoleteCPUs).CPUModels),
		VMRolloutStrategy:       "LiveUpdate",
		CPUModel:                spec.DefaultCPUModel,
		DefaultRuntimeClass:     spec.DefaultRuntimeClass,
		EvictionStrategy:        cmp.Or(spec.EvictionStrategy, defaultEviction(in)),
		VMStateStorageClass:     spec.VMStateStorageClass,
		RoleAggregationStrategy: spec.RoleAggregationStrategy,
		Hypervisors:             spec.Hypervisors,
		KSM:                     spec.KSMConfiguration,
		LiveUpdate:              spec.LiveUpdateConfiguration,
		Instancetype:            spec.InstancetypeConfig,
		CommonInstancetypes:     spec.CommonInstancetypesDeployment,
		ChangedBlockTracking:    spec.ChangedBlockTrackingLabelSelectors,
		AutoCPULimitNamespaces:  resources.AutoCPULimitNamespaceLabelSelector,
	}
	c.Seccomp.Instances.Custom.Localhost = "kubevirt/kubevirt.json"
	return c, slices.Concat(migrationProblems, mediatedProblems, tuningProblems)
}

// amd64Firmware leaves the folder to a KubeVirt that has moved it. The old one there lacks the firmware for SEV-SNP and TDX.
func amd64Firmware(in settings.Input) string {
	if isAtLeast(in, movedFirmwareSince) {
		return ""
	}
	return "/usr/share/OVMF"
}

func liveMigrations(config hcov1.LiveMigrationConfig) (hcov1.LiveMigrationConfig, field.ErrorList) {
	// False is v1's default. KubeVirt would take it as an order never to go over to post-copy, even where that is allowed.
	if !api.OrZero(config.AllowWorkloadDisruption) {
		config.AllowWorkloadDisruption = nil
	}
	if text := config.BandwidthPerMigration; text != "" {
		bandwidth, err := decode.Quantity(text)
		if err != nil || bandwidth.Sign() < 0 {
			path := settings.SpecPath.Child("liveMigrationConfig", "bandwidthPerMigration")
			return config, field.ErrorList{field.Invalid(path, text, "must be a number of bytes a second, such as 64Mi")}
		}
		config.BandwidthPerMigration = bandwidth.String()
	}
	return config, nil
}

func networkBindings(own map[string]hcov1.NetworkBinding) map[string]hcov1.NetworkBinding {
	bindings := map[string]hcov1.NetworkBinding{}
	maps.Copy(bindings, own)
	bindings[BuiltInBinding] = hcov1.NetworkBinding{DomainAttachmentType: "managedTap", Migration: &hcov1.NetworkBindingMigration{}}
	return bindings
}

// BuiltInBinding is the network binding that KubeVirt always gets.
const BuiltInBinding = "l2bridge"

func obsoleteCPUs(own []string) map[string]bool {
	models := map[string]bool{}
	for _, model := range []string{
		"486", "pentium", "pentium2", "pentium3", "pentiumpro", "coreduo", "n270", "core2duo", "Conroe",
		"athlon", "phenom", "qemu64", "qemu32", "kvm64", "kvm32", "Opteron_G1", "Opteron_G2",
	} {
		models[model], models[model+"-v1"] = true, true
	}
	for _, model := range own {
		models[model] = true
	}
	return models
}

// The values of spec.tuningPolicy.
const (
	TuningByAnnotation = "annotation"
	TuningHighBurst    = "highBurst"
)

func clientTuning(hc *hcov1.HyperConverged) (*foreign.Client, field.ErrorList) {
	var limit foreign.RateLimit
	switch hc.Spec.TuningPolicy {
	case TuningHighBurst:
		limit = foreign.RateLimit{QPS: 200, Burst: 400}
	case TuningByAnnotation:
		text := hc.Annotations[hcov1.AnnotationTuningPolicy]
		if json.Unmarshal([]byte(text), &limit) != nil || limit.QPS <= 0 || limit.Burst <= 0 {
			return nil, field.ErrorList{field.Invalid(settings.AnnotationsPath.Key(hcov1.AnnotationTuningPolicy), field.OmitValueType{},
				`with spec.tuningPolicy "annotation", it must give positive numbers, such as {"qps": 100, "burst": 200}`)}
		}
	default:
		return nil, nil
	}
	client := &foreign.Client{}
	client.REST.RateLimiter.TokenBucket = limit
	return client, nil
}

// tlsOf lets custom settings win over the type, as upstream does.
func tlsOf(profile *api.TLSSecurityProfile) foreign.TLS {
	switch {
	case profile.Custom != nil:
		tls := foreign.TLS{MinVersion: profile.Custom.MinTLSVersion}
		for _, name := range profile.Custom.Ciphers {
			if iana, known := ciphers.IANA(name); known {
				tls.Ciphers = append(tls.Ciphers, iana)
			}
		}
		return tls
	case profile.Type == api.TLSProfileOld:
		return foreign.TLS{MinVersion: api.VersionTLS10, Ciphers: ciphers.Old()}
	case profile.Type == api.TLSProfileModern:
		return foreign.TLS{MinVersion: api.VersionTLS13}
	}
	return foreign.TLS{MinVersion: api.VersionTLS12, Ciphers: ciphers.Intermediate()}
}
