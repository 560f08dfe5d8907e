package imagelabel

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

func TestOf(t *testing.T) {
	obj := &metav1.ObjectMeta{Labels: map[string]string{
		"kubevirt.io/os": "a", "instancetype.kubevirt.io/default-preference": "b",
		"notkubevirt.io/os": "c", "kubevirt.io": "d",
		cdiv1.LabelDataImportCron: "fedora", cdiv1.LabelDataImportCronCleanup: "true",
	}}
	assert.Equal(t, labels.Set{"kubevirt.io/os": "a", "instancetype.kubevirt.io/default-preference": "b"}, Of(obj))
}
