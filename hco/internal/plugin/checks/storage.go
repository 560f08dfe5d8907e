package checks

import (
	"slices"

	storagev1 "k8s.io/api/storage/v1"

	"keelson.dev/hco/internal/plugin/references"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// The annotations that make a storage class the default: for every claim, and for CDI's alone.
const (
	defaultClass     = "storageclass.kubernetes.io/is-default-class"
	defaultVirtClass = "storageclass.kubevirt.io/is-default-virt-class"
)

func checkStorage(seen Observation) []Result {
	if seen.storageClasses.err != nil {
		return []Result{unread("the storage classes", seen.storageClasses.err)}
	}
	classes := seen.storageClasses.value
	for _, annotation := range []string{defaultVirtClass, defaultClass} {
		marked := slices.DeleteFunc(slices.Clone(classes), func(c storagev1.StorageClass) bool { return c.Annotations[annotation] != "true" })
		if len(marked) == 1 {
			return []Result{result(Passed, "the default storage class for disks is %s", marked[0].Name)}
		} else if len(marked) > 1 {
			return []Result{result(Warning, "%d storage classes are marked as the default, so the newest counts", len(marked)).
				withFix("leave the annotation %s on one of them", annotation)}
		}
	}

	none := result(Warning, "there is no default storage class, so each disk must name its own")
	if slices.ContainsFunc(seen.rendered.value.ssp.CommonTemplates.DataImportCronTemplates, func(image sspv1.DataImportCronTemplate) bool {
		return references.StorageClassOf(image.Spec.Template.Spec) == nil
	}) {
		none = result(seen.stopsWorkloads(), "there is no default storage class, so the golden images cannot be imported")
	}
	if len(classes) == 0 {
		return []Result{none.withFix("install a storage provisioner, and annotate its class %s=true", defaultClass)}
	}
	return []Result{none.withFix("choose one, such as: kubectl annotate --overwrite storageclass %s %s=true", classes[0].Name, defaultClass)}
}
