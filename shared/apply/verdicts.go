package apply

import (
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maxVerdicts is more than the objects of a thousand golden images.
const maxVerdicts = 4096

// verdicts remembers which version of each object was found to match which intent. Most passes
// find that nothing has changed, and to compare everything again would be most of their work.
type verdicts struct{ byUID *lru.Cache }

func (v verdicts) noteAsWanted(t target, live client.Object) {
	v.byUID.Add(live.GetUID(), t.verdictOn(live))
}

func (v verdicts) isAsWanted(t target, live client.Object) bool {
	verdict, known := v.byUID.Get(live.GetUID())
	return known && verdict == t.verdictOn(live)
}

// verdictOn stands for all that a comparison rests on. Normalize is left out, since it goes with the kind.
func (t target) verdictOn(live client.Object) digest {
	return digestOf(live.GetResourceVersion(), t.digest(), t.Whole, t.Released, t.ReleasedLabels, t.RemovedLabels, t.RemovedAnnotations, t.NotOwned)
}
