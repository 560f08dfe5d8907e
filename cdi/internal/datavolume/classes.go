package datavolume

import (
	"cmp"
	"slices"

	storagev1 "k8s.io/api/storage/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/finding"
)

const (
	kubernetesDefault = "storageclass.kubernetes.io/is-default-class"
	virtDefault       = "storageclass.kubevirt.io/is-default-virt-class"
)

// storageClasses are all of a cluster's classes.
type storageClasses []storagev1.StorageClass

// defaultFor returns the class that a volume gets if it names none, or "".
func (classes storageClasses) defaultFor(spec cdiv1.DataVolumeSpec) string {
	if spec.PVC != nil {
		return classes.newestMarked(kubernetesDefault)
	}
	return cmp.Or(classes.newestMarked(virtDefault), classes.newestMarked(kubernetesDefault))
}

// newestMarked settles a tie between several defaults as Kubernetes does.
func (classes storageClasses) newestMarked(annotation string) string {
	marked := slices.DeleteFunc(slices.Clone(classes), func(c storagev1.StorageClass) bool { return c.Annotations[annotation] != "true" })
	if len(marked) == 0 {
		return ""
	}
	return slices.MinFunc(marked, func(a, b storagev1.StorageClass) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	}).Name
}

// find returns the class that a claim names, or why there is none.
func (classes storageClasses) find(name *string) (*storagev1.StorageClass, finding.Finding) {
	const reason = "NoStorageClass"
	switch {
	case name == nil:
		return nil, finding.New(reason, "The volume names no storage class, and got no default: annotate a class %s=true", kubernetesDefault)
	case *name == "":
		return nil, finding.New(reason, "The volume asks for no storage class, so it needs access modes and a matching PersistentVolume")
	}
	if i := slices.IndexFunc(classes, func(c storagev1.StorageClass) bool { return c.Name == *name }); i >= 0 {
		return &classes[i], finding.Finding{}
	}
	return nil, finding.New(reason, "Storage class %s does not exist", *name)
}
