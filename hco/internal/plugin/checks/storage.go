package checks

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/storage"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plugin/references"
	"keelson.dev/shared/api"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// observeProfiles returns the StorageProfiles by name. There are none before CDI is installed.
func observeProfiles(ctx context.Context, o *observer) (map[string]*cdiv1.StorageProfile, error) {
	list := storage.ProfileKind.EmptyList()
	if err := o.List(ctx, list); err != nil && !kube.IsAbsent(err) {
		return nil, err
	}
	profiles := map[string]*cdiv1.StorageProfile{}
	for i, stored := range list.Items {
		profiles[stored.GetName()], _ = decode.Resource[cdiv1.StorageProfile](&list.Items[i])
	}
	return profiles, nil
}

func checkStorage(seen Observation) []Result {
	if seen.storageClasses.err != nil {
		return []Result{unread("the storage classes", seen.storageClasses.err)}
	}
	results := []Result{seen.checkDefaultClass()}
	if seen.profiles.err != nil {
		return append(results, unread("the StorageProfiles", seen.profiles.err))
	}
	for _, class := range seen.classesInUse() {
		results = slices.Concat(results, seen.checkModes(class), seen.checkBlockAccess(class))
	}
	return results
}

func (seen Observation) checkDefaultClass() Result {
	classes := seen.storageClasses.value
	switch marked, annotation := storage.Defaults(classes); {
	case len(marked) == 1:
		return result(Passed, "the default storage class for disks is %s", marked[0].Name)
	case len(marked) > 1:
		return result(Warning, "%d storage classes are marked as the default, so the newest counts", len(marked)).
			withFix("leave the annotation %s on one of them", annotation)
	}

	none := result(Warning, "there is no default storage class, so each disk must name its own")
	if slices.ContainsFunc(seen.images(), func(image sspv1.DataImportCronTemplate) bool {
		return references.StorageClassOf(image.Spec.Template.Spec) == nil
	}) {
		none = result(seen.stopsWorkloads(), "there is no default storage class, so the golden images cannot be imported")
	}
	if len(classes) == 0 {
		return none.withFix("install a storage provisioner, and annotate its class %s=true", storage.DefaultClass)
	}
	return none.withFix("choose one, such as: kubectl annotate --overwrite storageclass %s %s=true", classes[0].Name, storage.DefaultClass)
}

func (seen Observation) images() []sspv1.DataImportCronTemplate {
	return seen.rendered.value.ssp.CommonTemplates.DataImportCronTemplates
}

// defaultClass is zero if there is none.
func (seen Observation) defaultClass() storagev1.StorageClass {
	if marked, _ := storage.Defaults(seen.storageClasses.value); len(marked) > 0 {
		return marked[0]
	}
	return storagev1.StorageClass{}
}

// classOf returns the name of the class that a volume is made in.
func (seen Observation) classOf(volume cdiv1.DataVolumeSpec) string {
	if named := references.StorageClassOf(volume); named != nil {
		return *named
	}
	return seen.defaultClass().Name
}

// classesInUse returns the default class, and those of the images that leave the choice of modes to CDI.
func (seen Observation) classesInUse() []storagev1.StorageClass {
	names := []string{seen.defaultClass().Name}
	for _, image := range seen.images() {
		if volume := image.Spec.Template.Spec; volume.Storage != nil && len(volume.Storage.AccessModes) == 0 {
			names = append(names, seen.classOf(volume))
		}
	}
	return slices.DeleteFunc(slices.Clone(seen.storageClasses.value), func(class storagev1.StorageClass) bool { return !slices.Contains(names, class.Name) })
}

// modesOf returns those that CDI gives a disk which names none. They are zero if it has not said, or knows none.
func (seen Observation) modesOf(class storagev1.StorageClass) cdiv1.ClaimPropertySet {
	profile := api.OrZero(seen.profiles.value[class.Name])
	if sets := slices.Concat(profile.Spec.ClaimPropertySets, profile.Status.ClaimPropertySets); len(sets) > 0 {
		return sets[0]
	}
	return cdiv1.ClaimPropertySet{}
}

func (seen Observation) checkModes(class storagev1.StorageClass) []Result {
	const assumed = "CDI does not know the provisioner %s, so Keelson makes the disks of the class %s ReadWriteOnce and Filesystem"
	profile := seen.profiles.value[class.Name]
	willComplete := storage.MayAssumeModes(class.Provisioner) && !settings.LeavesAlone(seen.input.HyperConverged, storage.ProfileKind.Kind)
	switch {
	case profile == nil:
		return nil
	case storage.HasAssumedModes(profile):
		return []Result{result(Passed, assumed, class.Provisioner, class.Name)}
	case len(seen.modesOf(class).AccessModes) > 0:
		return nil
	case seen.pre && willComplete:
		return []Result{result(Passed, assumed, class.Provisioner, class.Name)}
	}
	patch := oneLine(fields{"spec": fields{"claimPropertySets": storage.AssumedModes()}})
	return []Result{result(seen.stopsWorkloads(), "CDI knows no access mode for the class %s (%s), so it makes no disk or golden image there", class.Name, class.Provisioner).
		withFix("kubectl patch storageprofile %s --type merge -p '%s'", class.Name, patch)}
}

// checkBlockAccess can only warn: no Node tells how its runtime is set up.
func (seen Observation) checkBlockAccess(class storagev1.StorageClass) []Result {
	mode := seen.modesOf(class).VolumeMode
	isBlock := mode == corev1.PersistentVolumeBlock || mode == "" && storage.PrefersBlock(class)
	if !isBlock || seen.onOpenShift || seen.hasImportedBlockInto(class) {
		return nil
	}
	return []Result{result(Warning, "CDI makes block volumes in the class %s, and can write to them only if each node's container runtime has "+
		"device_ownership_from_security_context", class.Name).withFix("%s", deviceOwnershipFix(seen.input.Cluster.Distribution))}
}

func deviceOwnershipFix(distribution topology.Distribution) string {
	const rancher = "on each node, run this and restart %[1]s: echo 'nonroot-devices: true' >> /etc/rancher/%[1]s/config.yaml"
	switch distribution {
	case topology.K3s:
		return fmt.Sprintf(rancher, "k3s")
	case topology.RKE2:
		return fmt.Sprintf(rancher, "rke2")
	default:
		return `set device_ownership_from_security_context = true under [plugins."io.containerd.cri.v1.runtime"] or [crio.runtime]: see docs/platforms.md`
	}
}

// hasImportedBlockInto reports whether a golden image shows that the runtime is set up for it.
func (seen Observation) hasImportedBlockInto(class storagev1.StorageClass) bool {
	return slices.ContainsFunc(seen.input.Status.DataImportCronTemplates, func(image hcov1.DataImportCronTemplateStatus) bool {
		volume := api.OrZero(image.Spec).Template.Spec
		mayBeBlock := volume.Storage != nil && api.OrZero(volume.Storage.VolumeMode) != corev1.PersistentVolumeFilesystem
		return mayBeBlock && seen.classOf(volume) == class.Name && meta.IsStatusConditionTrue(image.Status.Conditions, hcov1.ConditionUpToDate)
	})
}

// checkMigratableStorage is for a cluster whose drains wait for each machine to migrate.
func (seen Observation) checkMigratableStorage() []Result {
	class := seen.defaultClass()
	modes := seen.modesOf(class).AccessModes
	if len(modes) == 0 && !storage.IsNodeLocal(class) || slices.Contains(modes, corev1.ReadWriteMany) {
		return nil
	}
	return []Result{result(Warning, "no virtual machine with a disk of the class %s can migrate, since that is not ReadWriteMany; "+
		"so the evictionStrategy LiveMigrate blocks every 'kubectl drain' of its node", class.Name).
		withFix("drain with 'kubectl hco drain NODE --stop', or set %s to LiveMigrateIfPossible, which stops such machines", seen.wording.Text("spec.evictionStrategy"))}
}
