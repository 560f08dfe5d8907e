package nodes

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAlikeNodesShareTheirLabels(t *testing.T) {
	node := func(name, zone string) *corev1.Node {
		return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
			corev1.LabelHostname: name, corev1.LabelTopologyZone: zone, corev1.LabelArchStable: "arm64",
		}}}
	}
	shared := &sharedLabels{}
	first := shared.of(node("first", "a"))
	for _, tc := range []struct {
		node   *corev1.Node
		shares bool
	}{{node("second", "a"), true}, {node("arm64", "a"), true}, {node("third", "b"), false}} {
		got := shared.of(tc.node)
		assert.Equal(t, tc.shares, reflect.ValueOf(got).Pointer() == reflect.ValueOf(first).Pointer(), tc.node.Name)
		assert.Equal(t, tc.node.Labels, replaceValue(got, ownName, tc.node.Name), "nothing is lost")
	}
}
