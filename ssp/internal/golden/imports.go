package golden

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/retention"
	"keelson.dev/ssp/internal/operand"
)

// VolumeKinds are those that an import consists of, in the order in which they are changed and deleted.
// The DataVolume is first: it would make its claim again, and CDI collects one whose claim has left the cron.
var VolumeKinds = []*operand.Kind{operand.DataVolume, operand.PVC, operand.VolumeSnapshot}

// Import is one version of an image.
type Import struct {
	types.NamespacedName
	// Volumes share that name. There is at least one.
	Volumes []Part
}

// ListImports selects the volumes that may be imports, in every namespace that the spec names or has named.
func ListImports(in operand.Input) (listings []operand.Listing) {
	ofAnImage, _ := labels.NewRequirement(workloads.ImageLabel, selection.Exists, nil) // The arguments are constant.
	for _, namespace := range in.Namespaces {
		for _, kind := range VolumeKinds {
			listings = append(listings, operand.Listing{Kind: kind, Namespace: namespace, Selector: labels.NewSelector().Add(*ofAnImage)})
		}
	}
	return listings
}

// Imports are those of all images.
type Imports struct {
	byName map[types.NamespacedName]Import
	// withKept holds the crons whose name is on a kept import, and the DataSources that one was made for.
	withKept sets.Set[operand.Ref]
}

// ImportsIn finds them among the observed volumes. A user's copy of one is not among them.
func ImportsIn(observed operand.Observed) Imports {
	all := Imports{byName: map[types.NamespacedName]Import{}, withKept: sets.New[operand.Ref]()}
	for ref, obj := range observed {
		if _, known := all.byName[ref.Key()]; known || !slices.Contains(VolumeKinds, ref.Kind) {
			continue
		}
		if obj.GetLabels()[workloads.ImageLabel] != workloads.ImageProof(ref.Namespace, workloads.DataSourceOf(obj)) {
			continue
		}
		if found, exists := ImportNamed(ref.Key(), observed); exists {
			all.byName[ref.Key()] = found
			if found.isKept() {
				all.withKept.Insert(found.Cron(), found.DataSource())
			}
		}
	}
	return all
}

// ImportNamed gathers the volumes of one name, whoever's they are. One that is being deleted is as good as gone.
func ImportNamed(name types.NamespacedName, observed operand.Observed) (found Import, exists bool) {
	found.NamespacedName = name
	for _, kind := range VolumeKinds {
		if volume, isThere := observed[kind.Ref(name.Namespace, name.Name)].(Part); isThere && !kube.Deleting(volume) {
			found.Volumes = append(found.Volumes, volume)
		}
	}
	return found, len(found.Volumes) > 0
}

// Sorted returns them in a fixed order.
func (s Imports) Sorted() []Import {
	return slices.SortedFunc(maps.Values(s.byName), func(a, b Import) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
}

// behind returns the import that a DataSource leads to, directly or as an alias.
func (s Imports) behind(dataSource operand.Ref, observed operand.Observed) (_ Import, found bool) {
	source := sourceIn(observed, dataSource)
	if target := source.DataSource; target != nil {
		source = sourceIn(observed, operand.DataSource.Ref(dataSource.Namespace, target.Name))
	}
	last, found := s.byName[volumeOf(source)]
	return last, found
}

// mayCollectKept reports whether CDI could take a kept import for an outdated one of the image. That includes one that
// has left the cron, until another serves: CDI takes it up again if the registry has the same version.
func (s Imports) mayCollectKept(img *image, observed operand.Observed) bool {
	if s.withKept.Has(operand.DataImportCron.RefTo(img.cron)) || s.withKept.HasAny(img.crons()...) {
		return true
	}
	serving, found := s.behind(img.holder(observed), observed)
	return serving.isKept() || !found && s.withKept.Has(img.dataSource)
}

// volumeOf is zero for a source that is neither a claim nor a snapshot.
func volumeOf(source cdiv1.DataSourceSource) types.NamespacedName {
	if volume := cmp.Or(source.PVC, source.Snapshot); volume != nil {
		return types.NamespacedName{Namespace: volume.Namespace, Name: volume.Name}
	}
	return types.NamespacedName{}
}

// Cron names the one that the import is labelled for, which need not exist. The name is "" once it has left its cron.
func (i Import) Cron() operand.Ref {
	var name string
	for _, volume := range i.Volumes {
		name = cmp.Or(volume.Labels[cdiv1.LabelDataImportCron], name)
	}
	return operand.DataImportCron.Ref(i.Namespace, name)
}

// DataSource names the one that it was imported for.
func (i Import) DataSource() operand.Ref {
	return operand.DataSource.Ref(i.Namespace, workloads.DataSourceOf(i.Volumes[0]))
}

func (i Import) isKept() bool {
	return slices.ContainsFunc(i.Volumes, func(volume Part) bool { return workloads.IsKept(volume) })
}

// isDisposable takes proof on every volume, since the others would go with the DataVolume.
// SSP's own label tells it from the import of a user's cron.
func (i Import) isDisposable() bool {
	return !slices.ContainsFunc(i.Volumes, func(volume Part) bool {
		return !workloads.IsDisposable(volume) || volume.Labels[workloads.RetentionLabel] != string(cdiv1.RetainNone)
	})
}

// hasEnded reports whether no template carries the image on. An import has its cron's labels, so it can stand in for that.
func (i Import) hasEnded(in operand.Input) bool {
	cron := &cdiv1.DataImportCron{ObjectMeta: i.Cron().Meta(), Spec: cdiv1.DataImportCronSpec{ManagedDataSource: i.DataSource().Name}}
	cron.Labels = i.Volumes[len(i.Volumes)-1].Labels
	return retention.Ends(in.SSP.Spec, cron)
}
