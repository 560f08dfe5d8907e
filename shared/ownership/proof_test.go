package ownership_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/ownership"
)

func TestProves(t *testing.T) {
	type object = *metav1.ObjectMeta
	owner := ownership.Owner{Operator: "op", FieldManager: "op"}
	rename := func(obj object) {
		obj.Name = "myos"
		for key, value := range obj.Annotations {
			obj.Annotations[key] = strings.ReplaceAll(value, "fedora", "myos")
		}
	}
	released := func(operation metav1.ManagedFieldsOperationType) func(object) {
		return func(obj object) {
			delete(obj.Annotations, "keelson.dev/proof")
			obj.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "op", Operation: operation}}
		}
	}
	for name, tc := range map[string]struct {
		change func(object)
		proven bool
	}{
		"the original":                          {func(object) {}, true},
		"the original after a restore":          {func(obj object) { obj.UID = "new" }, true},
		"an object that 0.1.0 created":          {released(metav1.ManagedFieldsOperationApply), true},
		"a user's object that 0.1.0 labelled":   {released(metav1.ManagedFieldsOperationUpdate), false},
		"a copy that was renamed throughout":    {rename, false},
		"a copy in another of the namespaces":   {func(obj object) { obj.Namespace = "templates" }, false},
		"another kind with the same annotation": {func(obj object) { ownership.Stamp("DataVolume", obj) }, false},
		"a tenant's forgery":                    {func(obj object) { obj.Namespace = "tenant"; ownership.Stamp("Template", obj) }, false},
	} {
		obj := &metav1.ObjectMeta{Namespace: "golden", Name: "fedora"}
		owner.Mark(obj, &metav1.ObjectMeta{Name: "parent"})
		ownership.Stamp("Template", obj)
		tc.change(obj)
		assert.Equal(t, tc.proven, owner.Proves("Template", obj, []string{"golden", "templates"}), name)
	}
}
