package machines

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// RecordAnnotation, on a Node, lists the machines that a drain has stopped or a failure has ended. Their instances go,
// so a later run could not tell otherwise what to wait for. It is written together with the cordon or the taint.
const RecordAnnotation = "keelson.dev/displaced-machines"

// Entry is one machine in the record.
type Entry struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// UID is that of the instance that ran on the node.
	UID types.UID `json:"uid"`
	// WhyDown is set if it cannot start elsewhere after a failure.
	WhyDown string `json:"whyDown,omitempty"`
}

// Key names the machine.
func (e Entry) Key() types.NamespacedName {
	return types.NamespacedName{Namespace: e.Namespace, Name: e.Name}
}

// RecordOf returns a Node's. One that someone has spoilt counts as empty, since it only says what to wait for.
func RecordOf(node *corev1.Node) (record []Entry) {
	if json.Unmarshal([]byte(node.Annotations[RecordAnnotation]), &record) != nil {
		return nil
	}
	return record
}

// AddToRecord enters machines. An instance that is there already keeps its entry, which was made while it still had its pod.
func AddToRecord(node *corev1.Node, outcomes Outcomes) {
	record := RecordOf(node)
	for _, o := range outcomes {
		if slices.ContainsFunc(record, func(e Entry) bool { return e.UID == o.UID && (e.WhyDown != "" || o.Fate != Down) }) {
			continue
		}
		added := Entry{Namespace: o.Namespace, Name: o.Name, UID: o.UID}
		if o.Fate == Down {
			added.WhyDown = o.Why
		}
		record = append(slices.DeleteFunc(record, func(e Entry) bool { return e.Key() == added.Key() }), added)
	}
	if len(record) > 0 {
		text, _ := json.Marshal(record) // It holds only strings.
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, RecordAnnotation, string(text))
	}
}

// DropStaleRecord forgets a maintenance that was ended by other means.
func DropStaleRecord(node *corev1.Node) {
	if !node.Spec.Unschedulable && !IsOutOfService(node) {
		delete(node.Annotations, RecordAnnotation)
	}
}
