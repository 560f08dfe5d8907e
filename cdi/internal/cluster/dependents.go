package cluster

import (
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/decode"
)

// Dependency is a sort of object that the stub's kinds point to.
type Dependency string

const (
	// Volume is a DataVolume or the PVC of the same name.
	Volume Dependency = "volume"
	// DataSource is a DataSource.
	DataSource Dependency = "datasource"
)

func (d Dependency) at(key client.ObjectKey) string { return string(d) + ":" + key.String() }

// dependenciesOf lists the other objects that a pass over obj reads by name.
func dependenciesOf[T any](obj *unstructured.Unstructured) []string {
	var keys []string
	add := func(d Dependency, ref *cdiv1.Reference) {
		if ref != nil {
			keys = append(keys, d.at(kinds.Locate(*ref, obj.GetNamespace())))
		}
	}

	typed, _ := decode.Resource[T](obj)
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

// Dependents finds the objects of one kind that a change concerns. It knows those that its Index has been told of.
type Dependents struct {
	dependenciesOf func(*unstructured.Unstructured) []string

	mu           sync.Mutex
	byObject     map[client.ObjectKey][]string
	byDependency map[string]sets.Set[client.ObjectKey]
}

// NewDependents returns the finder for the kind of a Go type.
func NewDependents[T any]() *Dependents {
	return &Dependents{
		dependenciesOf: dependenciesOf[T], byObject: map[client.ObjectKey][]string{}, byDependency: map[string]sets.Set[client.ObjectKey]{},
	}
}

// Index is the first handler of the kind's own changes.
func (d *Dependents) Index(change cache.Change, _ cache.Queue) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, former := range d.byObject[change.Key] {
		if d.byDependency[former].Delete(change.Key).Len() == 0 {
			delete(d.byDependency, former)
		}
	}
	delete(d.byObject, change.Key)
	if change.After == nil {
		return
	}
	d.byObject[change.Key] = d.dependenciesOf(change.After.Unstructured())
	for _, dependency := range d.byObject[change.Key] {
		if d.byDependency[dependency] == nil {
			d.byDependency[dependency] = sets.New[client.ObjectKey]()
		}
		d.byDependency[dependency].Insert(change.Key)
	}
}

// EnqueueAll is the handler of a change that concerns every object of the kind.
func (d *Dependents) EnqueueAll(_ cache.Change, queue cache.Queue) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for key := range d.byObject {
		queue.Add(reconcile.Request{NamespacedName: key})
	}
}

// EnqueueOn returns the handler for the changes of a dependency.
func (d *Dependents) EnqueueOn(dependency Dependency) cache.Handler {
	return func(change cache.Change, queue cache.Queue) {
		if change.Key.Name == "" {
			d.EnqueueAll(change, queue)
		}
		for _, key := range d.Of(dependency, change.Key) {
			queue.Add(reconcile.Request{NamespacedName: key})
		}
	}
}

// Of returns those that point to the given object.
func (d *Dependents) Of(dependency Dependency, key client.ObjectKey) []client.ObjectKey {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.byDependency[dependency.at(key)].UnsortedList()
}
