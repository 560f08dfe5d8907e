package installer

import (
	"cmp"
	"context"
	"errors"
	"slices"

	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/settings"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/manager"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=cdiconfigs,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=storageprofiles,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=storageprofiles/status,verbs=patch

// publisher keeps the CDIConfig and the StorageProfiles, for one pass. It is part of the installer
// because CDI is of no use to KubeVirt without them, so their faults belong in its status.
type publisher struct {
	*reconciler
	installation stub.Installation
	requeue      *manager.Requeue
	contests     []string
}

// publishSettings records its outcome in seen.
func (r *reconciler) publishSettings(ctx context.Context, cdi *cdiv1.CDI, installation stub.Installation, seen *observation, requeue *manager.Requeue) {
	if !installation.Serves(cdiv1.CDIConfigCRDName, cdiv1.StorageProfileCRDName) {
		return
	}
	p := &publisher{reconciler: r, installation: installation, requeue: requeue}
	var classes storagev1.StorageClassList
	err := r.live.List(ctx, &classes)
	if err == nil {
		err = errors.Join(p.config(ctx, *cmp.Or(cdi.Spec.Config, &cdiv1.CDIConfigSpec{}), classes.Items), p.profiles(ctx, classes.Items))
	}
	requeue.OnError(err)
	seen.settingsContests = p.contests
	if err != nil && !apierrors.IsConflict(err) && !apply.IsAbsent(err) {
		seen.settingsFault = stub.Because("WriteFailed", "Cannot keep the CDIConfig and the StorageProfiles: %v", err)
	}
}

func (p *publisher) config(ctx context.Context, spec cdiv1.CDIConfigSpec, classes []storagev1.StorageClass) error {
	written, err := p.apply(ctx, apply.Intent{Object: &cdiv1.CDIConfig{ObjectMeta: p.meta(cdiv1.CDIConfigName), Spec: spec}, Whole: []string{"spec"}})
	config, exists := written.(*cdiv1.CDIConfig)
	if !exists {
		return err
	}
	updated := config.DeepCopy()
	updated.Status = settings.ConfigStatus(spec, classes)
	if equality.Semantic.DeepEqual(config, updated) {
		return nil
	}
	return p.cluster.Live.Patch(ctx, updated, stub.PatchFrom(config))
}

func (p *publisher) profiles(ctx context.Context, classes []storagev1.StorageClass) error {
	var profiles cdiv1.StorageProfileList
	errs := []error{p.cluster.Cache.List(ctx, &profiles)}
	for _, profile := range profiles.Items {
		if !slices.ContainsFunc(classes, func(class storagev1.StorageClass) bool { return class.Name == profile.Name }) && profile.Status.StorageClass != "" {
			// A profile with no status is a user's, which was applied ahead of its class.
			errs = append(errs, stub.Delete(ctx, p.cluster.Live, &profile, metav1.DeletePropagationBackground))
		}
	}
	for _, class := range classes {
		written, err := p.apply(ctx, apply.Intent{Object: &cdiv1.StorageProfile{ObjectMeta: p.meta(class.Name)}})
		if profile, exists := written.(*cdiv1.StorageProfile); exists {
			updated := profile.DeepCopy()
			updated.Status = settings.ProfileStatus(profile.Spec, class)
			if !equality.Semantic.DeepEqual(profile, updated) {
				err = p.cluster.Live.Status().Patch(ctx, updated, stub.PatchFrom(profile))
			}
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (p *publisher) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Labels: p.installation.AppLabels()}
}

// apply returns the stored object, or nil if it is not as wanted.
func (p *publisher) apply(ctx context.Context, intent apply.Intent) (written client.Object, err error) {
	intent.Guest = true
	result, err := p.settingsApplier.Apply(ctx, intent)
	p.requeue.After(result.RetryAfter)
	if result.Contest != nil {
		p.contests = append(p.contests, result.Contest.String())
	}
	if slices.Contains([]apply.Outcome{apply.Created, apply.Updated, apply.Unchanged}, result.Outcome) {
		written = result.Object
	}
	return written, err
}
