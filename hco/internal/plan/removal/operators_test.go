package removal

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

func TestOperators(t *testing.T) {
	type objects = []*unstructured.Unstructured
	installed := func(part string, kind kube.Kind, namespace, name string) *unstructured.Unstructured {
		obj := plan.Identity(kind, namespace, name)
		obj.SetLabels(map[string]string{plan.InstalledLabel: part})
		obj.SetManagedFields([]metav1.ManagedFieldsEntry{{Manager: "installer", Operation: metav1.ManagedFieldsOperationApply}})
		return obj
	}
	binding := func(part, name, namespace string) *unstructured.Unstructured {
		obj := installed(part, kube.ClusterRoleBinding, "", name)
		obj.Object["subjects"] = []any{map[string]any{"namespace": namespace}}
		return obj
	}
	leftovers := objects{plan.Identity(kube.Lease, "kubevirt", "virt-operator"), plan.Identity(kube.Node, "", "n")}
	ofOLM := installed("kubevirt", kube.CRD, "", "kubevirts.kubevirt.io")
	ofOLM.SetLabels(map[string]string{plan.InstalledLabel: "kubevirt", "olm.owner": "kubevirt"})
	stubsCRD := installed("keelson", kube.CRD, "", "cdis.cdi.kubevirt.io")
	stubsCRD.SetLabels(map[string]string{plan.InstalledLabel: "keelson", "keelson.dev/cdi-stub": "true"})
	stub := objects{stubsCRD, binding("keelson", "cdi-operator", "home"), installed("keelson", kube.Role, "home", "cdi-operator")}

	for name, tc := range map[string]struct {
		objects objects
		realCDI bool
		want    []string
		kept    string
	}{
		"the pods go first, and what tells the namespace last": {objects: objects{
			binding("keelson", "hco-operator", "home"), binding("kubevirt", "kubevirt-operator", "virt"), installed("kubevirt", kube.Role, "virt", "r"),
			plan.Identity(kube.Lease, "virt", "virt-controller"), installed("kubevirt", kube.Deployment, "virt", "virt-operator"),
		}, want: []string{
			"delete Deployment virt/virt-operator", "delete Lease virt/virt-controller", "delete Role virt/r",
			"delete ClusterRoleBinding kubevirt-operator", "delete ClusterRoleBinding hco-operator",
		}},
		"a tenant's forgery":      {objects: objects{installed("keelson", kube.Deployment, "tenant", "hco-operator")}},
		"after a removal by hand": {objects: leftovers, want: []string{"delete Lease kubevirt/virt-operator", "remove KubeVirt's labels from Node n"}},
		"a KubeVirt of the user's keeps its Leases and labels": {objects: append(objects{plan.Identity(kube.CRD, "", "kubevirts.kubevirt.io")}, leftovers...),
			kept: "virt-operator: CustomResourceDefinition kubevirts.kubevirt.io was not put there"},
		"so does one that OLM has taken over": {objects: append(objects{ofOLM}, leftovers...), kept: "OLM manages"},
		"Keelson from a manifest": {objects: objects{plan.Identity(kube.Deployment, "home", "hco-operator"), plan.Identity(kube.Lease, "home", "hco-operator")},
			kept: "Keelson: Deployment home/hco-operator was not put there"},
		"the stub is Keelson's": {objects: stub,
			want: []string{"delete CustomResourceDefinition cdis.cdi.kubevirt.io", "delete ClusterRoleBinding cdi-operator", "delete Role home/cdi-operator"}},
		"but for what the real CDI has taken over": {objects: stub, realCDI: true, want: []string{"delete Role home/cdi-operator"}, kept: "The real cdi-operator"},
	} {
		s := cluster.Snapshot{Namespace: "home", Objects: tc.objects}
		if tc.realCDI {
			s.Peers = map[string]*cluster.PeerOperator{"CDI": {Deployment: client.ObjectKey{Namespace: "cdi", Name: "cdi-operator"}}}
		}
		o := Options{RemoveOperators: true, Installer: "installer"}
		steps, kept := o.Steps(s), strings.Join(o.OperatorsKept(s), "\n")
		assert.Equal(t, tc.want, Describe(steps), name)
		assert.Contains(t, kept, tc.kept, name)
		assert.Equal(t, tc.kept == "", kept == "", name)
		assert.False(t, len(steps) > 1 && slices.ContainsFunc(steps[1:], func(s plan.Step) bool { return s.Concurrent && s.Object.GetName() == cluster.HCO }), name)
		assert.Empty(t, Options{}.Steps(s), name)
	}
}

func TestOnlyKubeVirtsLabelsGo(t *testing.T) {
	for _, tc := range []struct {
		key, manager string
		goes         bool
	}{
		{"cpu-feature.node.kubevirt.io/aes", "virt-handler", true},
		{"scheduling.node.kubevirt.io/tsc-frequency-1", "virt-controller", true},
		{"node-labeller.kubevirt.io/obsolete-host-model", "virt-handler", true},
		{"kubevirt.io/schedulable", "", true},
		{"cpumanager", "virt-handler", true},
		{"cpumanager", "", false},
		{"cpumanager", "kubectl-label", false},
		{"cpu-model.node.kubevirt.io/Mine", "kubectl-label", false},
		{"node-role.kubevirt.io/control-plane", "", false},
		{"example.com/rack", "virt-handler", false},
	} {
		node := &metav1.ObjectMeta{Labels: map[string]string{tc.key: "true"}}
		if tc.manager != "" {
			fields := metav1.NewFieldsV1(`{"f:metadata": {"f:labels": {".": {}, "f:` + tc.key + `": {}}}}`)
			node.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: tc.manager, FieldsV1: fields}}
		}
		assert.Equal(t, tc.goes, len(kubeVirtsMarks(node).GetLabels()) == 1, tc)
	}
}
