package machines

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func TestTheRecord(t *testing.T) {
	outcome := func(uid types.UID, fate Fate, why string) Outcomes {
		return Outcomes{{Machine: &Machine{NamespacedName: types.NamespacedName{Namespace: "n", Name: "m"}, UID: uid}, Fate: fate, Why: why}}
	}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{RecordAnnotation: "spoilt"}}}
	AddToRecord(node, outcome("1", Stops, "pinned"))
	assert.Equal(t, []Entry{{Namespace: "n", Name: "m", UID: "1"}}, RecordOf(node))

	AddToRecord(node, outcome("1", Down, "its disk"))
	AddToRecord(node, outcome("1", Restarts, ""))
	assert.Equal(t, []Entry{{"n", "m", "1", "its disk"}}, RecordOf(node), "without its pod, a second look knows less")

	AddToRecord(node, outcome("2", Restarts, ""))
	assert.Equal(t, []Entry{{Namespace: "n", Name: "m", UID: "2"}}, RecordOf(node))

	DropStaleRecord(node)
	assert.Empty(t, RecordOf(node), "the node is in service")
}
