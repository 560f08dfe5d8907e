package cluster

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/watch"
)

const dependencyIndex = "dependsOn"

// Dependency is a sort of object that the stub's kinds point to.
type Dependency string

const (
	// Volume is a DataVolume or the PVC of the same name.
	Volume Dependency = "volume"
	// DataSource is a DataSource.
	DataSource Dependency = "datasource"
)

func (d Dependency) at(key client.ObjectKey) string { return string(d) + ":" + key.String() }

// indexDependencies lists the other objects that a pass over obj reads by name.
func indexDependencies[T any](obj client.Object) []string {
	var keys []string
	add := func(d Dependency, ref *cdiv1.Reference) {
		if ref != nil {
			keys = append(keys, d.at(kinds.Locate(*ref, obj.GetNamespace())))
		}
	}

	stored, _ := obj.(*unstructured.Unstructured)
	typed, _ := decode.Resource[T](stored)
	switch obj := any(typed).(type) {
	case *cdiv1.DataVolume:
		add(Volume, &cdiv1.Reference{Name: obj.Name})
		if source := obj.Spec.Source; source != nil {
			add(Volume, source.PVC)
		}
		if ref := obj.Spec.SourceRef; ref != nil {
			add(DataSource, &cdiv1.Reference{Namespace: ref.Namespace, Name: ref.Name})
		}
	case *cdiv1.DataSource:
		add(Volume, obj.Spec.Source.PVC)
		add(DataSource, obj.Spec.Source.DataSource)
	case *cdiv1.DataImportCron:
		add(DataSource, &cdiv1.Reference{Name: obj.Spec.ManagedDataSource})
		if source := obj.Spec.Template.Spec.Source; source != nil {
			add(Volume, source.PVC)
		}
		for _, current := range obj.Status.CurrentImports {
			add(Volume, &cdiv1.Reference{Name: current.DataVolumeName})
		}
	}
	return keys
}

// Dependents finds the objects of one kind that an event concerns.
type Dependents struct {
	cache client.Reader
	kind  kube.Kind
}

// Dependents returns the finder for a kind.
func (c *Cluster) Dependents(kind kube.Kind) Dependents {
	return Dependents{cache: c.Cache, kind: kind}
}

// All returns every object of the kind.
func (d Dependents) All(ctx context.Context) []reconcile.Request { return d.list(ctx) }

// Of returns those that point to the given object.
func (d Dependents) Of(ctx context.Context, dependency Dependency, key client.ObjectKey) []reconcile.Request {
	return d.list(ctx, client.MatchingFields{dependencyIndex: dependency.at(key)})
}

// OnEvent enqueues those that point to the object of an event.
func (d Dependents) OnEvent(dependency Dependency) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) []reconcile.Request {
		return d.Of(ctx, dependency, client.ObjectKeyFromObject(changed))
	})
}

// OnChange is OnEvent for an uncached watch.
func (d Dependents) OnChange(dependency Dependency) watch.MapFunc {
	return func(ctx context.Context, changed *metav1.PartialObjectMetadata) []reconcile.Request {
		if changed == nil {
			return d.All(ctx)
		}
		return d.Of(ctx, dependency, client.ObjectKeyFromObject(changed))
	}
}

// list fails only while the cache is absent or filling. Each object then gets an event of its own later.
func (d Dependents) list(ctx context.Context, opts ...client.ListOption) []reconcile.Request {
	list := d.kind.EmptyList()
	if d.cache.List(ctx, list, append(opts, client.UnsafeDisableDeepCopy)...) != nil {
		return nil
	}
	var requests []reconcile.Request
	for _, obj := range list.Items {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&obj)})
	}
	return requests
}
