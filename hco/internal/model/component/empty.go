package component

import "slices"

// groups are the fields that only hold others. The components' own operators write most of them back as {},
// because their Go types cannot omit them. Any other empty object is a switch, such as "intermediate: {}".
var groups = []string{
	"certificateRotateStrategy", "config", "configuration", "customizeComponents", "developerConfiguration", "infra", "metadata",
	"resources", "status", "tokenGenerationService", "workload", "workloads", "workloadUpdateStrategy",
}

// hasNoGroups are the fields in which such a name is required, or replaces a default.
var hasNoGroups = []string{"placementConfiguration", "supportContainerResources"}

// IsMeaninglessIfEmpty reports whether a key is one of those. The parent of a list's item is the list.
func IsMeaninglessIfEmpty(parent, key string) bool {
	return slices.Contains(groups, key) && !slices.Contains(hasNoGroups, parent)
}

func dropEmpty(name string, value any, isMeaningless func(parent, key string) bool) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			dropEmpty(key, child, isMeaningless)
			if object, ok := child.(map[string]any); ok && len(object) == 0 && isMeaningless(name, key) {
				delete(value, key)
			}
		}
	case []any:
		for _, item := range value {
			dropEmpty(name, item, isMeaningless)
		}
	}
}
