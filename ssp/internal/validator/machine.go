package validator

import (
	"bytes"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// maxTemplateValues bounds the memory of a decoded spec.template, in which three bytes of JSON can take a hundred.
const maxTemplateValues = 50_000

// machine is a VirtualMachine whose spec.template stays text until there are rules to check it against.
type machine struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        struct {
		Name              string       `json:"name"`
		DeletionTimestamp *metav1.Time `json:"deletionTimestamp"`
		Labels            sourceKeys   `json:"labels"`
		Annotations       sourceKeys   `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Template json.RawMessage `json:"template"`
	} `json:"spec"`
}

// sourceKeys has the labels or annotations that [Keys] lists. A map would also hold the rest, however many they are.
type sourceKeys struct {
	Skip            *string `json:"vm.kubevirt.io/skip-validations"`
	Rules           string  `json:"vm.kubevirt.io/validations"`
	Template        string  `json:"vm.kubevirt.io/template"`
	Namespace       string  `json:"vm.kubevirt.io/template.namespace"`
	LegacyNamespace string  `json:"vm.kubevirt.io/template-namespace"`
}

func (k sourceKeys) asMap() map[string]string {
	keys := map[string]string{rulesAnnotation: k.Rules, templateNameKey: k.Template, namespaceKey: k.Namespace, legacyNamespaceKey: k.LegacyNamespace}
	if k.Skip != nil {
		keys[skipAnnotation] = *k.Skip
	}
	return keys
}

func readMachine(raw []byte) (vm machine, err error) {
	err = utiljson.Unmarshal(raw, &vm)
	return vm, err
}

func (vm machine) source() source {
	return sourceOf(&metav1.ObjectMeta{Labels: vm.Metadata.Labels.asMap(), Annotations: vm.Metadata.Annotations.asMap()})
}

// content decodes as much of the VM as rules can see.
func (vm machine) content() (map[string]any, error) {
	var template any
	if raw := vm.Spec.Template; len(raw) > 0 {
		if countValues(raw) > maxTemplateValues {
			return nil, fmt.Errorf("spec.template has more than %d values, which are too many to check against rules", maxTemplateValues)
		}
		if err := utiljson.Unmarshal(raw, &template); err != nil {
			return nil, err
		}
	}
	return map[string]any{"spec": map[string]any{"template": template}}, nil
}

// countValues bounds the number of values in valid JSON, and allocates nothing.
func countValues(raw []byte) (n int) {
	inString := false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case !inString && (c == ',' || c == '[' || c == '{'):
			n++
		}
	}
	return n
}

// isExempt keeps an old violation from blocking finalizers, labels, a start or a stop.
// The API server writes both objects with sorted keys, so equal templates have equal text.
func isExempt(old, vm machine) bool {
	return old.Metadata.DeletionTimestamp != nil || old.source() == vm.source() && bytes.Equal(old.Spec.Template, vm.Spec.Template)
}
