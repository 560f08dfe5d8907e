package component

import (
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
)

// Accessory is an optional component with no operator and no status of its own, such as a PriorityClass.
// It is applied while it is enabled, and deleted when it is turned off.
type Accessory struct {
	Kind kube.Kind
	Name string
	// Namespaced puts it in the namespace of the HyperConverged.
	Namespaced bool
	// Part is the component that needs it. It is deleted after that component, whose health its trouble affects.
	// Any other name is that of a notice.
	Part string
	// EnabledBy is the kind that must be served for it to be wanted.
	EnabledBy kube.Kind
	// MayBeForeign means that someone else's object of that name serves as well.
	MayBeForeign bool
	// Intent returns the wanted object, without its name and our marks.
	Intent func(settings.Input) apply.Intent
	// Derive takes the place of Intent if the wanted object depends on what the cluster holds. It also returns
	// how soon its answer changes with no event, or zero.
	Derive func(settings.Input, Surroundings) (apply.Intent, time.Duration, error)
}

// Surroundings are what an accessory may depend on besides the settings.
type Surroundings struct {
	// Stored is the accessory itself. It is empty if that does not exist.
	Stored      *unstructured.Unstructured
	OnOpenShift bool
	Now         time.Time
}

// Key returns the accessory's place, for a HyperConverged in the given namespace.
func (a Accessory) Key(namespace string) types.NamespacedName {
	return Component{Name: a.Name, Namespaced: a.Namespaced}.Key(namespace)
}

// Render returns the accessory as the input calls for it, and how soon to ask again, or zero.
func (a Accessory) Render(in settings.Input, seen Surroundings) (intent apply.Intent, recheck time.Duration, err error) {
	if a.Derive == nil {
		intent = a.Intent(in)
	} else if intent, recheck, err = a.Derive(in, seen); err != nil {
		return apply.Intent{}, 0, err
	}
	key := a.Key(in.Namespace)
	intent.Object.SetNamespace(key.Namespace)
	intent.Object.SetName(key.Name)
	Owner.Mark(intent.Object, in)
	return intent, recheck, nil
}
