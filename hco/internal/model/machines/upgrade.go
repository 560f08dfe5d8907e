package machines

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// Upgrade is KubeVirt's work of bringing machines onto its current launcher.
type Upgrade struct {
	// Methods are its workloadUpdateMethods.
	Methods []string
	// NewLauncher means that every machine is about to be outdated.
	NewLauncher bool
}

func (u Upgrade) fate(r *room, m *Machine) (Fate, string) {
	if m.Phase != Running || m.Stopping || !m.Outdated && !u.NewLauncher {
		return "", ""
	}
	if fate, why := (NoChange{}).fate(r, m); fate != "" {
		return StaysBehind, why
	}
	migrates, evicts := slices.Contains(u.Methods, "LiveMigrate"), slices.Contains(u.Methods, "Evict")
	switch {
	case migrates && m.Migratable:
		if whyNot := r.bookMigration(m); whyNot != "" {
			return StaysBehind, whyNot
		}
		return Moves, ""
	case evicts:
		fate, why := evict(r, m)
		if fate == Blocks {
			fate = StaysBehind
		}
		return fate, why
	case migrates:
		return StaysBehind, whyPinned(m)
	}
	return StaysBehind, "workloadUpdateMethods is empty"
}

// Updates remembers each machine's migration from when an upgrade was first looked at, by the machine's UID.
type Updates map[types.UID]*update

type update struct {
	earlier types.UID
	failure string
}

// Sort parts the outcomes of an [Upgrade] into those worth waiting for and the rest.
// KubeVirt tries a failed migration again for ever, so one failure since the first look ends the wait for that machine.
func (u Updates) Sort(all Outcomes) (moving, left Outcomes) {
	for _, o := range all {
		known := u[o.UID]
		if known == nil {
			known = &update{}
			if !o.Migration.Active {
				known.earlier = o.Migration.UID
			}
			u[o.UID] = known
		}
		if o.Migration.Failure != "" && o.Migration.UID != known.earlier {
			known.failure = o.Migration.Failure
		}
		if known.failure != "" {
			o.Fate, o.Why = StaysBehind, "its migration has failed: "+known.failure
		}
		if o.Fate == StaysBehind {
			left = append(left, o)
		} else {
			moving = append(moving, o)
		}
	}
	return moving, left
}
