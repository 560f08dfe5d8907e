package settings

import (
	"encoding/json"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/override"
)

// Override returns the entry of spec.overrides that has a name, or nil.
func Override(hc *hcov1.HyperConverged, name string) override.Fragment {
	if hc.Spec.Overrides == nil {
		return nil
	}
	var all map[string]map[string]any
	text, _ := json.Marshal(hc.Spec.Overrides) // It came as JSON, and the schema admits only objects.
	_ = utiljson.Unmarshal(text, &all)
	return all[name]
}
