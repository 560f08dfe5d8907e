package pass

import (
	"context"
	"slices"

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

// Load reads the pass's resource. It never uses an informer's cache, whose old status it would mistake
// for the answer to its own last write. It returns nil if the resource is gone or cannot be read.
func Load[T any](ctx context.Context, p *Pass, kind kube.Kind) (*T, *Primary) {
	stored := kind.Empty()
	if found, err := kube.Get(ctx, p.writer.client, kind, p.key, stored); !p.Check(err) || !found {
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
	if err == nil && (current == nil || !onlyStatusChanged(obj, current)) {
		return kube.Stale(kind, obj.GetName())
	}
	return err
}

// Confirm is [Confirm] for the pass's own resource.
func (primary *Primary) Confirm(ctx context.Context, live client.Reader) error {
	return Confirm(ctx, live, primary.Kind, primary.Stored)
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

// Hold stores a finalizer, and reports whether the pass may go on. It must come before any child is created,
// so that a crash cannot orphan one.
func (p *Pass) Hold(ctx context.Context, primary *Primary, finalizer string) bool {
	return p.EditMetadata(ctx, primary, func(obj metav1.Object) { SetFinalizer(obj, finalizer) })
}

// Release takes finalizers off a resource that is being deleted, and reports whether that worked.
// If it did, the pass has no status to store.
func (p *Pass) Release(ctx context.Context, primary *Primary, finalizers ...string) bool {
	if p.EditMetadata(ctx, primary, func(obj metav1.Object) { DropFinalizers(obj, finalizers...) }) {
		primary.Stored = nil
	}
	return primary.Stored == nil
}

// SetFinalizer gives obj a finalizer, in place of any older names for it. It does nothing to an object
// that is being deleted, since the API server accepts no new finalizer there.
func SetFinalizer(obj metav1.Object, name string, olderNames ...string) {
	if kube.Deleting(obj) {
		return
	}
	if DropFinalizers(obj, olderNames...); !slices.Contains(obj.GetFinalizers(), name) {
		obj.SetFinalizers(append(obj.GetFinalizers(), name))
	}
}

// DropFinalizers takes the named finalizers off obj.
func DropFinalizers(obj metav1.Object, names ...string) {
	if isNamed := func(f string) bool { return slices.Contains(names, f) }; slices.ContainsFunc(obj.GetFinalizers(), isNamed) {
		obj.SetFinalizers(slices.DeleteFunc(slices.Clone(obj.GetFinalizers()), isNamed))
	}
}
