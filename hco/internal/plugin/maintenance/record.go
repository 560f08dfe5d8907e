package maintenance

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/hco/internal/model/machines"
)

// recordAnnotation, on a Node, lists the machines that a drain has stopped or a failure has ended. Their instances go,
// so a later run could not tell otherwise what to wait for. It is written together with the cordon or the taint.
const recordAnnotation = "keelson.dev/displaced-machines"

// entry is one machine in the record.
type entry struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// UID is that of the instance that ran on the node.
	UID types.UID `json:"uid"`
	// WhyDown is set if it cannot start elsewhere after a failure.
	WhyDown string `json:"whyDown,omitempty"`
}

func (e entry) key() types.NamespacedName {
	return types.NamespacedName{Namespace: e.Namespace, Name: e.Name}
}

// recordOf takes one that someone has spoilt for empty. It only says what to wait for.
func recordOf(node *corev1.Node) (record []entry) {
	if json.Unmarshal([]byte(node.Annotations[recordAnnotation]), &record) != nil {
		return nil
	}
	return record
}

// addToRecord keeps the entry of an instance that is there already, since that was judged while it still had its pod.
func addToRecord(node *corev1.Node, outcomes machines.Outcomes) {
	record := recordOf(node)
	for _, o := range outcomes {
		if slices.ContainsFunc(record, func(e entry) bool { return e.UID == o.UID && (e.WhyDown != "" || o.Fate != machines.Down) }) {
			continue
		}
		added := entry{Namespace: o.Namespace, Name: o.Name, UID: o.UID}
		if o.Fate == machines.Down {
			added.WhyDown = o.Why
		}
		record = append(slices.DeleteFunc(record, func(e entry) bool { return e.key() == added.key() }), added)
	}
	if len(record) > 0 {
		text, _ := json.Marshal(record) // It holds only strings.
		metav1.SetMetaDataAnnotation(&node.ObjectMeta, recordAnnotation, string(text))
	}
}

// dropStaleRecord forgets a maintenance that was ended by other means.
func dropStaleRecord(node *corev1.Node) {
	if !node.Spec.Unschedulable && !slices.ContainsFunc(node.Spec.Taints, machines.IsOutOfServiceTaint) {
		delete(node.Annotations, recordAnnotation)
	}
}
