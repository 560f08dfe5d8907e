package machines

import "slices"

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
	switch failure := r.failedUpdates[m.NamespacedName]; {
	case failure != "" && m.Outdated:
		return StaysBehind, "its migration has failed: " + failure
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
