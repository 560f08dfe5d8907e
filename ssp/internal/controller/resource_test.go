package controller

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestElect(t *testing.T) {
	ssp := func(name string, created int64, finalizers ...string) *resource {
		return &resource{SSP: &sspv1.SSP{ObjectMeta: metav1.ObjectMeta{
			Name: name, CreationTimestamp: metav1.Unix(created, 0), Finalizers: finalizers,
		}}}
	}
	deleting := func(res *resource) *resource {
		res.DeletionTimestamp = new(metav1.Unix(9, 0))
		return res
	}

	for name, tc := range map[string]struct{ winner, loser *resource }{
		"the oldest":                          {ssp("b", 1), ssp("a", 2, sspv1.Finalizer)},
		"in one second, the one being served": {ssp("b", 1, sspv1.Finalizer), ssp("a", 1)},
		"else by name":                        {ssp("a", 1), ssp("b", 1)},
		"the oldest during its clean-up":      {deleting(ssp("b", 1, sspv1.LegacyFinalizer)), ssp("a", 2)},
		"the next after that":                 {ssp("b", 2), deleting(ssp("a", 1, "example.com/hold"))},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Same(t, tc.winner, elect([]*resource{tc.winner, tc.loser}))
			assert.Same(t, tc.winner, elect([]*resource{tc.loser, tc.winner}))
		})
	}
}
