package pass

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

// Primary is the resource that a pass is over, as it is stored. Writes go through this form, since the
// API server's reply always decodes into it.
type Primary struct {
	Kind kube.Kind
	// Stored is nil once the pass has let the resource go.
	Stored *unstructured.Unstructured
	// Undecodable names the fields of the spec that are unset in the typed form only because Go cannot hold them.
	Undecodable field.ErrorList
}

// Load reads the pass's resource. It returns nil if that is gone or cannot be read.
func Load[T any](ctx context.Context, p *Pass, reader client.Reader, kind kube.Kind) (*T, *Primary) {
	stored := kind.Empty()
	found, err := kube.Get(ctx, reader, kind, p.key, stored)
	if !p.Check(err) || !found {
		return nil, nil
	}
	return Decode[T](kind, stored)
}

// Decode is Load for a resource that has been read. No value in it can make that fail.
func Decode[T any](kind kube.Kind, stored *unstructured.Unstructured) (*T, *Primary) {
	typed, undecodable := decode.Resource[T](stored)
	return typed, &Primary{Kind: kind, Stored: stored, Undecodable: undecodable}
}

// Confirm returns a conflict unless the API server still holds an object as it was read, its status aside.
// A pass that reads from memory must confirm the grounds of a deletion.
func Confirm(ctx context.Context, live client.Reader, kind kube.Kind, obj client.Object) error {
	current, err := kube.GetMetadata(ctx, live, kind, client.ObjectKeyFromObject(obj))
	if err == nil && (current == nil || !kube.OnlyStatusChanged(obj, current)) {
		return kube.Stale(kind, obj.GetName())
	}
	return err
}

// SpecFindings returns a finding for each field that could not be decoded.
func (primary *Primary) SpecFindings() (findings finding.List) {
	for _, problem := range primary.Undecodable {
		findings = append(findings, finding.New(finding.InvalidSpec, "The spec cannot be read: %v", problem).WithNext("correct %s", problem.Field))
	}
	return findings
}

// EditMetadata changes the resource's own metadata under a lock, and reports whether that is stored.
func (p *Pass) EditMetadata(ctx context.Context, primary *Primary, edit func(metav1.Object)) bool {
	before := &unstructured.Unstructured{Object: map[string]any{"metadata": primary.Stored.Object["metadata"]}} // The rest can be large.
	before.SetGroupVersionKind(primary.Stored.GroupVersionKind())
	edited := before.DeepCopy()
	edit(edited)
	result, done := p.Edit(ctx, apply.Edit{Before: before, After: edited})
	if done && result.Outcome != apply.Unchanged {
		primary.Stored, _ = result.Object.(*unstructured.Unstructured)
	}
	return done && primary.Stored != nil
}
