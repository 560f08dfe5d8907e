package golden

import (
	"slices"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/ssp/internal/operand"
)

// Switching multi-architecture mode moves an image between a name and its default variant:
//
//  1. The new cron replaces the old one, and is left its imports.
//  2. The new DataSource is pointed at the old one's volume, so that the image stays usable until the next import.
//  3. The old DataSource becomes an alias, or is pruned.
//
// Nothing is remembered: whether the plain name is an alias yet says whether the move is over.

// findPredecessors notes the images that are on the move.
func (s *imageSet) findPredecessors(observed operand.Observed) {
	for _, img := range s.all {
		if img.alias != nil && sourceIn(observed, img.alias.dataSource).DataSource == nil {
			img.predecessor = img.alias
		}
		if target := sourceIn(observed, img.dataSource).DataSource; target != nil && img.target == nil && observed.IsOurs(img.dataSource) {
			// A DataSource that is wanted in its own right keeps its cron.
			if former := operand.DataSource.Ref(img.dataSource.Namespace, target.Name); s.byDataSource[former] == nil {
				img.predecessor = &image{dataSource: former, running: s.runningByDataSource[former]}
			}
		}
	}
}

// formerCrons names the crons that maintained the image in the place that it is leaving.
func (img *image) formerCrons() []operand.Ref {
	if img.predecessor == nil {
		return nil
	}
	return img.predecessor.running
}

// crons names all that maintain the image now, here or in its former place.
func (img *image) crons() []operand.Ref { return slices.Concat(img.running, img.formerCrons()) }

// holder names the DataSource whose cron label says who maintains the image.
func (img *image) holder(observed operand.Observed) operand.Ref {
	if img.predecessor != nil && (!observed.Exists(img.dataSource) || sourceIn(observed, img.dataSource).DataSource != nil) {
		return img.predecessor.dataSource
	}
	return img.dataSource
}

// inheritedSource returns the source that a DataSource must be given before it is left to CDI, if any.
func inheritedSource(img *image, observed operand.Observed) (source cdiv1.DataSourceSource, needed bool) {
	if img.predecessor != nil {
		source = sourceIn(observed, img.predecessor.dataSource)
		source.DataSource = nil
	}
	current, none := sourceIn(observed, img.dataSource), cdiv1.DataSourceSource{}
	return *source.DeepCopy(), current.DataSource != nil || current == none && source != none
}

// isAwaited reports whether the DataSource that is to become an alias still has something to pass on to its target.
func isAwaited(alias *image, observed operand.Observed) bool {
	target := alias.target
	if target.predecessor == nil || !observed.Exists(alias.dataSource) && len(alias.running) == 0 {
		return false
	}
	_, inherits := inheritedSource(target, observed)
	return !observed.IsOurs(target.dataSource) || updatesAutomatically(target, observed) && (inherits || len(alias.running) > 0)
}

func sourceIn(o operand.Observed, ref operand.Ref) cdiv1.DataSourceSource {
	if dataSource, found := o[ref].(*cdiv1.DataSource); found {
		return dataSource.Spec.Source
	}
	return cdiv1.DataSourceSource{}
}
