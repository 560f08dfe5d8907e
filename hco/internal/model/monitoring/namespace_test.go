package monitoring

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOnlyOurOwnLabelIsRemoved(t *testing.T) {
	type steps []func(metav1.Object)
	set := func(value string) func(metav1.Object) {
		return func(namespace metav1.Object) { namespace.SetLabels(map[string]string{openShiftLabel: value}) }
	}
	rename := func(namespace metav1.Object) { namespace.SetName("copy") }
	for name, tc := range map[string]struct {
		steps steps
		want  string
	}{
		"it is added":                       {steps{LabelNamespace}, "true"},
		"and removed":                       {steps{LabelNamespace, LabelNamespace, UnlabelNamespace}, ""},
		"it was there before":               {steps{set("true"), LabelNamespace, UnlabelNamespace}, "true"},
		"it is turned off":                  {steps{LabelNamespace, set("false"), LabelNamespace}, "false"},
		"it is turned off while HCO is out": {steps{LabelNamespace, set("false"), UnlabelNamespace}, "false"},
		"it is turned off and on":           {steps{LabelNamespace, set("false"), LabelNamespace, set("true"), UnlabelNamespace}, "true"},
		"the namespace is a copy":           {steps{LabelNamespace, rename, UnlabelNamespace}, "true"},
	} {
		namespace := &metav1.ObjectMeta{Name: "ours"}
		for _, step := range tc.steps {
			step(namespace)
		}
		assert.Equal(t, tc.want, namespace.Labels[openShiftLabel], name)
	}
}
