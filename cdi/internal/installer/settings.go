package installer

import (
	"cmp"
	"context"
	"slices"

	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/cdi/internal/settings"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=cdiconfigs,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=storageprofiles,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=storageprofiles/status,verbs=patch

// publishSettings keeps the CDIConfig and the StorageProfiles. It is part of the installer
// because CDI is of no use to KubeVirt without them, so their faults belong in its status.
func (s *run) publishSettings(ctx context.Context, p *pass.Pass, installation gate.Installation) {
	var classes storagev1.StorageClassList
	if !p.Check(s.Live.List(ctx, &classes)) {
		return
	}
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name, Labels: installation.Labels} }

	spec := *cmp.Or(s.cdi.Spec.Config, &cdiv1.CDIConfigSpec{})
	result, done := p.Apply(ctx, apply.Intent{Object: &cdiv1.CDIConfig{ObjectMeta: named(cdiv1.CDIConfigName), Spec: spec}, Whole: []string{"spec"}, NotOwned: true})
	if config, exists := result.Object.(*cdiv1.CDIConfig); done && exists {
		pass.SetStatus(ctx, p, kinds.CDIConfig, config, config.Status, settings.ConfigStatus(spec, classes.Items))
	}
	for _, class := range classes.Items {
		result, done := p.Apply(ctx, apply.Intent{Object: &cdiv1.StorageProfile{ObjectMeta: named(class.Name)}, NotOwned: true})
		if profile, exists := result.Object.(*cdiv1.StorageProfile); done && exists {
			pass.SetStatus(ctx, p, kinds.StorageProfile, profile, profile.Status, settings.ProfileStatus(profile.Spec, class))
		}
	}

	var profiles cdiv1.StorageProfileList
	p.Check(s.Cache.List(ctx, &profiles))
	for _, profile := range profiles.Items {
		hasClass := slices.ContainsFunc(classes.Items, func(class storagev1.StorageClass) bool { return class.Name == profile.Name })
		if !hasClass && profile.Status.StorageClass != "" { // A profile with no status is a user's, which was applied ahead of its class.
			p.Delete(ctx, &profile, kube.Unchanged(&profile))
		}
	}
}

// aboutSettings words a failure for the CDI resource. A kind that has just gone is left to the next pass, which restores its CRD.
func aboutSettings(f finding.Finding, err error) finding.Finding {
	if kube.IsAbsent(err) {
		f.Reason = finding.Waiting
	} else if err != nil {
		f.ConditionReason, f.Message = writeFailed, "Cannot keep the CDIConfig and the StorageProfiles: "+f.Message
	}
	return f
}
