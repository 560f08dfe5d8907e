package ownership_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"keelson.dev/shared/ownership"
)

var owner = ownership.Owner{
	Operator: "op", FieldManager: "op-manager", Parent: schema.GroupKind{Group: "keelson.test", Kind: "Parent"},
	UpstreamLabels: map[string]string{"app": "upstream"}, UpstreamManagers: []string{"upstream-manager"},
}

func TestRecognizes(t *testing.T) {
	label := func(key, value string) *metav1.ObjectMeta { return &metav1.ObjectMeta{Labels: labels.Set{key: value}} }
	annotation := func(key, value string) *metav1.ObjectMeta {
		return &metav1.ObjectMeta{Annotations: labels.Set{key: value}}
	}
	manager := func(name string) *metav1.ObjectMeta {
		return &metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{{Manager: name}}}
	}
	for _, tc := range []struct {
		name         string
		ours, theirs *metav1.ObjectMeta
	}{
		{"by the owner label", label(ownership.OwnerLabel, "op"), label(ownership.OwnerLabel, "other")},
		{"by upstream's label", label("app", "upstream"), label("app", "other")},
		{"by the parent's kind", annotation("operator-sdk/primary-resource-type", "Parent.keelson.test"), annotation("operator-sdk/primary-resource-type", "Parent.other.test")},
		{"by the user's consent", annotation(ownership.AdoptAnnotation, "true"), annotation(ownership.AdoptAnnotation, "false")},
		{"by our field manager", manager("op-manager"), manager("kubectl")},
		{"by upstream's field manager", manager("upstream-manager"), &metav1.ObjectMeta{}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.True(t, owner.Recognizes(tc.ours))
			assert.False(t, owner.Recognizes(tc.theirs))
		})
	}
}

func TestMarkTiesAChildToANameNotAUID(t *testing.T) {
	shared := map[string]string{"key": "value"}
	child := &metav1.ObjectMeta{Labels: shared, Annotations: shared}
	owner.Mark(child, &metav1.ObjectMeta{Namespace: "ns", Name: "p", UID: "1"})

	assert.Equal(t, &metav1.ObjectMeta{
		Labels: map[string]string{"key": "value", "keelson.dev/owner": "op"},
		Annotations: map[string]string{
			"key": "value", "operator-sdk/primary-resource": "ns/p", "operator-sdk/primary-resource-type": "Parent.keelson.test",
		},
	}, child)
	assert.Len(t, shared, 1, "the caller's maps are not written to")
	assert.True(t, ownership.Selector("op").Matches(labels.Set(child.Labels)))
	assert.False(t, ownership.Selector("other").Matches(labels.Set(child.Labels)))
}

func TestOnlyPartOfAndVersionAreInherited(t *testing.T) {
	parent := &metav1.ObjectMeta{Labels: map[string]string{ownership.OwnerLabel: "x", "team": "x"}}
	assert.Empty(t, ownership.Inherited(parent))
	for _, key := range ownership.AppLabels() {
		parent.Labels[key] = "x"
	}
	assert.Equal(t, map[string]string{ownership.PartOfLabel: "x", ownership.VersionLabel: "x"}, ownership.Inherited(parent))
}

func TestSafeReferencesDropTheParentKindInAnyVersion(t *testing.T) {
	obj := &metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{
		{APIVersion: "keelson.test/v9", Kind: "Parent"}, {APIVersion: "other.test/v1", Kind: "Parent"}, {APIVersion: "keelson.test/v1", Kind: "Other"},
	}}
	before := obj.DeepCopy()
	assert.Equal(t, before.OwnerReferences[1:], owner.SafeReferences(obj))
	assert.Equal(t, before, obj)
}
