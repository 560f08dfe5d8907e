package pass

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/shared/conditions"
)

// maxEventBytes is the API server's limit for an event's note.
const maxEventBytes = 1024

// Event records an event on an object. The related object may be nil.
func (p *Pass) Event(regarding, related runtime.Object, eventType, reason, note string) {
	p.writer.Events.Eventf(regarding, related, eventType, reason, "Reconcile", "%s", conditions.Truncate(note, maxEventBytes))
}

// health is a stored status in one word, with its cause. The word is "" if there is no status.
type health struct{ state, eventType, cause string }

func healthOf(obj *unstructured.Unstructured) health {
	reported := conditions.Of(obj)
	available, degraded := conditions.Find(reported, conditions.Available), conditions.Find(reported, conditions.Degraded)
	complete := conditions.Find(reported, conditions.ReconcileComplete)
	switch paused, _, _ := unstructured.NestedBool(obj.Object, "status", "paused"); {
	case available.Type == "":
		return health{}
	case degraded.Status == metav1.ConditionTrue:
		return health{"Degraded", corev1.EventTypeWarning, degraded.Message}
	case available.Status != metav1.ConditionTrue:
		return health{"Unavailable", corev1.EventTypeWarning, available.Message}
	case complete.Status == metav1.ConditionFalse:
		return health{"Failing", corev1.EventTypeWarning, complete.Message}
	case paused || conditions.IsTrue(reported, conditions.Paused):
		return health{"Paused", corev1.EventTypeNormal, cmp.Or(conditions.Find(reported, conditions.Paused).Message, "Nothing is repaired until the pause ends")}
	}
	return health{"Available", corev1.EventTypeNormal, "Everything is available"}
}

// announceHealth gives each change of health one event and one log line. It goes by what was stored,
// so a restart repeats none. That a new resource is not available yet is no news.
func (p *Pass) announceHealth(ctx context.Context, before, after *unstructured.Unstructured) {
	if !p.carriesHealth() {
		return
	}
	was, is := healthOf(before), healthOf(after)
	if is.state == was.state || is.state == "" || was.state == "" && is.state == "Unavailable" {
		return
	}
	log.FromContext(ctx).Info("Health changed", "from", was.state, "to", is.state, "cause", is.cause)
	p.Event(after, nil, is.eventType, is.state, is.cause)
}
