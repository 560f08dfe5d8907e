// Package datavolume gives each DataVolume its PVC, and reports on it. It copies no data.
package datavolume

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/claim"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/imagelabel"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources,verbs=get;list;watch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes/status,verbs=patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=list;watch

type reconciler struct {
	*cluster.Cluster
}

// Setup adds the DataVolume controller.
func Setup(c *cluster.Cluster) error {
	r, volumes := &reconciler{c}, cluster.NewDependents[cdiv1.DataVolume]()
	return c.AddByNamespace("datavolume", c.Gate.Guard(r.reconcile, cdiv1.DataVolumeCRDName),
		c.Gate.Changed.Source(volumes.EnqueueAll),
		c.Cache.Source(cluster.DataVolumes, volumes.Index, pass.EnqueueSelf),
		c.Cache.Source(cluster.DataSources, volumes.EnqueueOn(cluster.DataSource)),
		c.Cache.Source(cluster.Claims, volumes.EnqueueOn(cluster.Volume)),
		c.Cache.Source(cluster.StorageClasses, volumes.EnqueueAll))
}

func (r *reconciler) reconcile(ctx context.Context, req ctrl.Request, installation gate.Installation) (ctrl.Result, error) {
	p, now := r.Writer.Begin(req), time.Now()
	// The claim is read first. An import loses its DataVolume before its claim, so in this order
	// a deletion under way never looks like a DataVolume that needs a new claim.
	pvc, claimErr := kinds.Find[corev1.PersistentVolumeClaim](ctx, r.Live, kinds.Claim, req.NamespacedName)
	volume, primary := pass.Load[cdiv1.DataVolume](ctx, p, r.Live, kinds.DataVolume)
	if primary == nil {
		return p.Result()
	}

	var next *cdiv1.DataVolumeStatus
	p.Do(ctx, func() {
		p.Report(primary.SpecFindings()...)
		if len(primary.Undecodable) > 0 || kube.Deleting(volume) || !p.Check(claimErr) {
			return
		}
		if seen, err := r.observe(ctx, observation{volume: volume, claim: pvc}); p.Check(err) {
			blocker := write(ctx, p, &seen, decide(seen, installation))
			next = new(deriveStatus(seen, blocker, now))
		}
	})
	return pass.Finish(ctx, p, primary, func(findings finding.List) cdiv1.DataVolumeStatus {
		if next != nil && !findings.Has(finding.Conflict, finding.StatusRefused) {
			return *next
		}
		volume.Status.Conditions = findings.MarkOutdated(volume.Status.Conditions, cdiv1.ConditionReady, now)
		return volume.Status
	})
}

// observe adds what is needed to decide on the volume and its claim.
func (r *reconciler) observe(ctx context.Context, seen observation) (_ observation, err error) {
	if seen.claim != nil && claim.Bound(seen.claim) {
		return seen, nil
	}

	var classes storagev1.StorageClassList
	if err := r.Live.List(ctx, &classes); err != nil {
		return seen, fmt.Errorf("list storage classes: %w", err)
	}
	seen.classes = classes.Items
	if seen.claim != nil {
		cron := client.ObjectKey{Namespace: seen.volume.Namespace, Name: imagelabel.Cron(seen.volume)}
		seen.cron, err = kinds.Find[cdiv1.DataImportCron](ctx, r.Live, kinds.Cron, cron)
		return seen, err
	}
	if seen.profile, err = r.findProfile(ctx, seen); err != nil {
		return seen, err
	}
	seen.original, err = r.findOriginal(ctx, seen.volume)
	return seen, err
}

// findProfile returns an empty spec if the volume's class has no profile yet, or if spec.pvc leaves no choice.
func (r *reconciler) findProfile(ctx context.Context, seen observation) (cdiv1.StorageProfileSpec, error) {
	spec := seen.volume.Spec
	if spec.Storage == nil {
		return cdiv1.StorageProfileSpec{}, nil
	}
	class := ptr.Deref(spec.Storage.StorageClassName, seen.classes.defaultFor(spec))
	profile, err := kinds.Find[cdiv1.StorageProfile](ctx, r.Live, kinds.StorageProfile, client.ObjectKey{Name: class})
	if profile == nil {
		return cdiv1.StorageProfileSpec{}, err
	}
	return profile.Spec, nil
}

// findOriginal returns the claim that the volume is a clone of, if there is one.
func (r *reconciler) findOriginal(ctx context.Context, volume *cdiv1.DataVolume) (*corev1.PersistentVolumeClaim, error) {
	var original *cdiv1.Reference
	if source := volume.Spec.Source; source != nil {
		original = source.PVC
	} else if ref := volume.Spec.SourceRef; ref != nil {
		key := kinds.Locate(cdiv1.Reference{Namespace: ref.Namespace, Name: ref.Name}, volume.Namespace)
		dataSource, err := kinds.Find[cdiv1.DataSource](ctx, r.Live, kinds.DataSource, key)
		if dataSource == nil {
			return nil, err
		}
		original = dataSource.Status.Source.PVC
	}
	if original == nil {
		return nil, nil
	}
	return kinds.Find[corev1.PersistentVolumeClaim](ctx, r.Live, kinds.Claim, kinds.Locate(*original, volume.Namespace))
}

// write carries out the plan, and returns why the volume has no claim that it can use, if that is so.
func write(ctx context.Context, p *pass.Pass, seen *observation, next plan) finding.Finding {
	done := true
	switch {
	case next.create != nil:
		_, done = p.Apply(ctx, apply.Intent{Object: next.create, NotOwned: true, IfVersion: new("")})
		seen.claim = next.create
	case next.adopt != nil:
		before := kinds.Claim.Metadata() // The reply then decodes, whatever size the claim has.
		before.ObjectMeta = seen.claim.ObjectMeta
		after := before.DeepCopy()
		after.OwnerReferences = next.adopt
		_, done = p.Edit(ctx, apply.Edit{Before: before, After: after})
	case next.discard:
		done = p.Delete(ctx, seen.claim, kube.Unchanged(seen.claim))
	}
	if !done {
		return finding.New("ClaimRefused", "%s", p.Findings().Join().Message)
	}
	return next.blocker
}
