package takeover

import (
	"testing"

	"github.com/stretchr/testify/assert"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/ownership"
)

func TestAPlainTakeoverRefusesWhatItCouldNotGiveBack(t *testing.T) {
	own := func(kind string, names ...string) (found installed.Found) {
		for _, name := range names {
			found.Foreign = append(found.Foreign, rendertest.Object(t, `{apiVersion: a/v1, kind: `+kind+`, metadata: {name: `+name+`}}`))
		}
		return found
	}
	withoutOverrides := func(labels string) *apiextensionsv1.CustomResourceDefinition {
		return plan.As[apiextensionsv1.CustomResourceDefinition](rendertest.Object(t,
			`{metadata: {labels: {`+labels+`}}, spec: {versions: [{schema: {openAPIV3Schema: {properties: {spec: {properties: {infra: {}}}}}}}]}}`))
	}
	running := cluster.Operator{State: cluster.Running}
	for want, change := range map[string]func(*cluster.Snapshot){
		"Keelson needs CDI":          func(s *cluster.Snapshot) { s.CDI.Real = "" },
		"has overwritten its CRD":    func(s *cluster.Snapshot) { s.CDI.StubsCRD = true },
		"only one of them":           func(s *cluster.Snapshot) { s.Resources["CDI"] = own("CDI", "a", "b") },
		"CDI a is being deleted":     func(s *cluster.Snapshot) { s.Resources["CDI"].Foreign[0].SetDeletionTimestamp(new(metav1.Now())) },
		"SSP mine is yours too":      func(s *cluster.Snapshot) { s.Resources["SSP"] = own("SSP", "mine") },
		"without hco-operator":       func(s *cluster.Snapshot) { s.Operators[cluster.SSP] = running },
		"what is left of upstream's": func(s *cluster.Snapshot) { s.CRD = withoutOverrides("") },
		"upgrade it first": func(s *cluster.Snapshot) {
			s.CRD, s.Operators[cluster.HCO] = withoutOverrides(ownership.NameLabel+": "+cluster.HCO), running
		},
	} {
		s := cluster.Snapshot{
			Namespace: "ns", CDI: cluster.CDIInstall{Real: "a CRD"}, Resources: map[string]installed.Found{"CDI": own("CDI", "a")},
			Operators: map[string]cluster.Operator{cluster.HCO: {State: cluster.NotFound}, cluster.SSP: {State: cluster.NotFound}},
		}
		change(&s)
		assert.True(t, IsPlain(s), want)
		_, err := NewPlain(s, Options{}, nil)
		assert.ErrorContains(t, err, want)
	}
	assert.False(t, IsPlain(cluster.Snapshot{HyperConverged: &unstructured.Unstructured{}, Resources: map[string]installed.Found{"CDI": own("CDI", "a")}}))
}
