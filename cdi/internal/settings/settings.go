// Package settings derives the CDIConfig and the StorageProfiles. KubeVirt reads both kinds,
// and gives no virtual machine a pod while it cannot. Nothing here does I/O.
package settings

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

const defaultOverhead cdiv1.Fraction = "0.06"

// ConfigStatus returns the settings in force for a spec.
func ConfigStatus(spec cdiv1.CDIConfigSpec, classes []storagev1.StorageClass) cdiv1.CDIConfigStatus {
	asked := cmp.Or(spec.FilesystemOverhead, &cdiv1.FilesystemOverhead{})
	overhead := &cdiv1.FilesystemOverhead{Global: cmp.Or(asked.Global, defaultOverhead), StorageClass: map[string]cdiv1.Fraction{}}
	status := cdiv1.CDIConfigStatus{
		FilesystemOverhead:             overhead,
		Preallocation:                  spec.Preallocation != nil && *spec.Preallocation,
		DefaultPodResourceRequirements: podResources(spec.PodResourceRequirements),
		ImagePullSecrets:               spec.ImagePullSecrets,
		ImportProxy:                    spec.ImportProxy,
		UploadProxyURL:                 spec.UploadProxyURLOverride,
	}
	for _, class := range classes {
		overhead.StorageClass[class.Name] = cmp.Or(asked.StorageClass[class.Name], overhead.Global)
		if class.Name == spec.ScratchSpaceStorageClass {
			status.ScratchSpaceStorageClass = class.Name
		}
	}
	return status
}

// podResources lays what was asked for over the defaults of a full CDI.
func podResources(asked *corev1.ResourceRequirements) *corev1.ResourceRequirements {
	resources := &corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m"), corev1.ResourceMemory: resource.MustParse("60M")},
		Limits:   corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("750m"), corev1.ResourceMemory: resource.MustParse("600M")},
	}
	if asked != nil {
		maps.Copy(resources.Requests, asked.Requests)
		maps.Copy(resources.Limits, asked.Limits)
	}
	return resources
}

// ProfileStatus returns the choices in force for a class. The stub knows no provisioner,
// so what the spec leaves open gets a value that nearly every class supports.
func ProfileStatus(spec cdiv1.StorageProfileSpec, class storagev1.StorageClass) cdiv1.StorageProfileStatus {
	spec.ClaimPropertySets = propertySets(spec)
	spec.CloneStrategy = cmp.Or(spec.CloneStrategy, "copy")
	spec.DataImportCronSourceFormat = cmp.Or(spec.DataImportCronSourceFormat, "pvc")
	return cdiv1.StorageProfileStatus{StorageProfileSpec: spec, StorageClass: class.Name, Provisioner: class.Provisioner}
}

// Modes returns the profile's first combination that agrees with the modes which a claim has already.
// If none does, it returns the modes that nearly every class supports.
func Modes(profile cdiv1.StorageProfileSpec, claim corev1.PersistentVolumeClaimSpec) cdiv1.ClaimPropertySet {
	for _, set := range propertySets(profile) {
		unsupported := func(mode corev1.PersistentVolumeAccessMode) bool { return !slices.Contains(set.AccessModes, mode) }
		if (claim.VolumeMode == nil || *claim.VolumeMode == set.VolumeMode) && !slices.ContainsFunc(claim.AccessModes, unsupported) {
			return set
		}
	}
	return commonModes()
}

func propertySets(spec cdiv1.StorageProfileSpec) []cdiv1.ClaimPropertySet {
	if len(spec.ClaimPropertySets) > 0 {
		return spec.ClaimPropertySets
	}
	return []cdiv1.ClaimPropertySet{commonModes()}
}

func commonModes() cdiv1.ClaimPropertySet {
	return cdiv1.ClaimPropertySet{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, VolumeMode: corev1.PersistentVolumeFilesystem,
	}
}
