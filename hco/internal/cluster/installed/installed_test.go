package installed

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/ownership"
)

func TestChoose(t *testing.T) {
	ssp, hc := component.Named("SSP"), &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Namespace: "home"}}
	const marked, served = `labels: {keelson.dev/owner: hco-operator}`, `status: {conditions: [{type: Available, status: "True"}]}`
	for document, want := range map[string]string{
		`metadata: {namespace: home, name: ` + ssp.Name + `, ` + marked + `}`:                                  "ours",
		`metadata: {namespace: home, name: theirs}`:                                                            "foreign",
		`metadata: {namespace: home, name: copy, ` + marked + `}`:                                              "foreign",
		`metadata: {namespace: home, name: adopted, managedFields: [{manager: hco-operator}], ` + marked + `}`: "ours",
		`metadata: {namespace: tenant, name: ` + ssp.Name + `, ` + marked + `}`:                                "",
		`{metadata: {namespace: other, name: theirs}, ` + served + `}`:                                         "foreign",
	} {
		obj := ssp.Empty()
		require.NoError(t, yaml.Unmarshal([]byte(document), &obj.Object))
		found := choose(ssp, []*unstructured.Unstructured{obj}, hc, "home")
		assert.Equal(t, want == "ours", found.Ours != nil, document)
		assert.Equal(t, want == "foreign", len(found.Foreign) > 0, document)
	}
}

func TestOurNameComesFirst(t *testing.T) {
	ssp, hc := component.Named("SSP"), &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Namespace: "home"}}
	offered := func(name string) *unstructured.Unstructured {
		obj := ssp.Empty()
		obj.SetNamespace("home")
		obj.SetName(name)
		obj.SetAnnotations(map[string]string{ownership.AdoptAnnotation: "true"})
		return obj
	}
	all := []*unstructured.Unstructured{offered("a"), offered(ssp.Name), offered("z")}
	assert.Same(t, all[1], choose(ssp, all, hc, "home").Offered)
	assert.Same(t, all[0], choose(ssp, all[:1], hc, "home").Offered, "one that is offered is adopted under its own name")
}
