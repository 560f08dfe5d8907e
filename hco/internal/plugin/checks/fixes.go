package checks

import (
	"encoding/json"
	"fmt"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

type fields = map[string]any

func oneLine(value any) string {
	text, _ := json.Marshal(value) // API types always encode.
	return string(text)
}

// overrideFix returns what to paste to give a component an override. The key is the component's in spec.overrides.
func (seen Observation) overrideFix(key string, fragment fields) string {
	overrides := fields{key: fragment}
	if seen.applied.value == nil {
		return "add to the spec of your HyperConverged: overrides: " + oneLine(overrides)
	}
	return fmt.Sprintf("kubectl patch hco %s -n %s --type merge -p '%s'", hcov1.Name, seen.namespace, oneLine(fields{"spec": fields{"overrides": overrides}}))
}
