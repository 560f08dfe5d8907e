package golden

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/retention"
	"keelson.dev/ssp/internal/operand"
)

// VolumeKinds are those that an import consists of, in the order in which they are changed and deleted.
// The DataVolume is first: it would make its claim again, and CDI collects one whose claim has left the cron.
var VolumeKinds = []*operand.Kind{operand.DataVolume, operand.PVC, operand.VolumeSnapshot}

// noCron takes the place of a cron's name on an import that is set aside. CDI then does not collect it, and it is still
// proven to be an import. No cron can have this name.
const noCron = "Retired"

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
	// related holds, for each cron and each DataSource, those that bear its name.
	related map[operand.Ref][]Import
}

// ImportsIn finds them among the observed volumes. A user's copy of one is not among them.
func ImportsIn(observed operand.Observed) Imports {
	all := Imports{byName: map[types.NamespacedName]Import{}, related: map[operand.Ref][]Import{}}
	for ref, obj := range observed {
		if _, known := all.byName[ref.Key()]; known || !slices.Contains(VolumeKinds, ref.Kind) {
			continue
		}
		if obj.GetLabels()[workloads.ImageLabel] != workloads.ImageProof(ref.Namespace, workloads.DataSourceOf(obj)) {
			continue
		}
		if found, exists := ImportNamed(ref.Key(), observed); exists {
			all.byName[ref.Key()] = found
			for _, owner := range []operand.Ref{found.Cron(), found.DataSource()} {
				all.related[owner] = append(all.related[owner], found)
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

// mayLoseOne reports whether CDI could collect an import of the image that its wanted cron has no say over.
func (s Imports) mayLoseOne(img *image, observed operand.Observed) bool {
	related := slices.Concat(s.related[img.dataSource], s.related[operand.DataImportCron.RefTo(img.cron)])
	for _, cron := range img.crons() {
		related = append(related, s.related[cron]...)
	}
	if len(related) == 0 {
		return false
	}
	wanted := termsOf(img.cron)
	isProtected := func(i Import) bool { return i.isKept() && retainsNone(img.cron) || wanted.supersede(i.terms(observed)) }
	// Until the cron has an import of its own, it may take up one that has left it, since the registry may have that version.
	hasItsOwn := slices.ContainsFunc(related, func(i Import) bool { return !i.hasLeftCron() && i.hasServed() && !isProtected(i) })
	return slices.ContainsFunc(related, func(i Import) bool { return isProtected(i) && (!i.hasLeftCron() || !hasItsOwn) })
}

// volumeOf is zero for a source that is neither a claim nor a snapshot.
func volumeOf(source cdiv1.DataSourceSource) types.NamespacedName {
	if volume := cmp.Or(source.PVC, source.Snapshot); volume != nil {
		return types.NamespacedName{Namespace: volume.Namespace, Name: volume.Name}
	}
	return types.NamespacedName{}
}

// Cron names the one that the import is labelled for, which need not exist. The name is "" or noCron once it has left its cron.
// CDI labels only the claim when it takes an import up again.
func (i Import) Cron() operand.Ref {
	var name string
	for _, volume := range i.Volumes {
		if label := volume.Labels[cdiv1.LabelDataImportCron]; name == "" || label != "" && label != noCron {
			name = label
		}
	}
	return operand.DataImportCron.Ref(i.Namespace, name)
}

// hasServed reports whether the import is complete. The cron's status would say so too, but does not outlast a replacement.
func (i Import) hasServed() bool {
	return slices.ContainsFunc(i.Volumes, func(volume Part) bool {
		return volume.Kind == operand.VolumeSnapshot.Name() || slices.ContainsFunc(volume.OwnerReferences, isNamespace)
	})
}

func (i Import) hasLeftCron() bool { return i.Cron().Name == "" || i.isSetAside() }

// isSetAside reports whether the import was retired because its cron's terms have changed.
func (i Import) isSetAside() bool { return i.Cron().Name == noCron }

// terms returns those that it was made under. One that SSP has not seen yet has those of its cron.
func (i Import) terms(observed operand.Observed) (recorded terms) {
	for _, volume := range i.Volumes {
		recorded = cmp.Or(recorded, termsOn(volume))
	}
	if recorded == (terms{}) {
		return termsOf(cronIn(observed, i.Cron()))
	}
	return recorded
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
