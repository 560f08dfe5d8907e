package kube

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// Content returns a copy of a value in its JSON form. It does not use the runtime's converter, which copies
// its whole cache for each field that it has not met yet.
func Content(value any) (content map[string]any, err error) {
	if obj, is := value.(*unstructured.Unstructured); is {
		return runtime.DeepCopyJSON(obj.Object), nil
	}
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &content)
	return content, err
}
