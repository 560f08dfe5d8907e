package harness

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestFindLies(t *testing.T) {
	hco := func(available metav1.ConditionStatus, since int64) client.Object {
		return &hcov1.HyperConverged{
			ObjectMeta: metav1.ObjectMeta{UID: "hco", ResourceVersion: "9"},
			Status: hcov1.HyperConvergedStatus{Conditions: []metav1.Condition{
				{Type: "Available", Status: available, LastTransitionTime: metav1.Unix(since, 0)},
			}},
		}
	}
	ssp := func(generation, observed int64) client.Object {
		return &sspv1.SSP{
			ObjectMeta: metav1.ObjectMeta{UID: "ssp", Generation: generation},
			Status:     sspv1.SSPStatus{ObservedGeneration: observed, Conditions: []api.Condition{{Type: "Available", Status: "True"}}},
		}
	}
	deleted, stillAvailable := ssp(2, 1), hco("True", 1)
	deleted.SetDeletionTimestamp(new(metav1.Unix(1, 0)))
	stillAvailable.(*hcov1.HyperConverged).Status.DataImportSchedule = "another write"
	rollingOut := hco("True", 2).(*hcov1.HyperConverged)
	rollingOut.Status.Conditions = append(rollingOut.Status.Conditions, metav1.Condition{Type: "Progressing", Status: "True"})
	for name, tc := range map[string]struct {
		history []client.Object
		want    []string
	}{
		"available after the component": {history: []client.Object{ssp(1, 0), hco("False", 1), ssp(1, 1), hco("True", 2)}},
		"available before the component": {
			history: []client.Object{&sspv1.SSP{}, hco("False", 1), rollingOut},
			want:    []string{"version 9 says Available while SSP is unready"},
		},
		"done before the component": {
			history: []client.Object{ssp(1, 1), hco("False", 1), ssp(2, 1), hco("True", 2), ssp(2, 2)},
			want:    []string{"version 9 says that all is done while SSP is behind"},
		},
		"available while the component catches up": {history: []client.Object{ssp(1, 1), hco("False", 1), ssp(2, 1), rollingOut}},
		"a deletion that HCO has yet to see":       {history: []client.Object{ssp(1, 1), hco("True", 1), deleted, stillAvailable}},
		"a time that moves by itself": {
			history: []client.Object{hco("False", 1), hco("False", 2)},
			want:    []string{"version 9 moves the transition time of Available, which stays False"},
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, tc.want, findLies(tc.history)) })
	}
}
