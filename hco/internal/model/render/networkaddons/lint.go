package networkaddons

// Lint says why a spec cannot work.
func Lint(spec map[string]any) []string {
	if spec["multusDynamicNetworks"] != nil && spec["multus"] == nil {
		return []string{"spec.multusDynamicNetworks needs spec.multus, and without it the add-ons deploy nothing"}
	}
	return nil
}
