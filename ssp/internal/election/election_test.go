package election

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestElect(t *testing.T) {
	ssp := func(key string, created int64, finalizers ...string) *sspv1.SSP {
		namespace, name, _ := strings.Cut(key, "/")
		return &sspv1.SSP{ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: name, CreationTimestamp: metav1.Unix(created, 0), Finalizers: finalizers,
		}}
	}
	deleting := func(ssp *sspv1.SSP) *sspv1.SSP {
		ssp.DeletionTimestamp = new(metav1.Unix(9, 0))
		return ssp
	}
	saying := func(reason string, ssp *sspv1.SSP) *sspv1.SSP {
		ssp.Status.Conditions = []api.Condition{conditions.New(conditions.Available, false, reason, "")}
		return ssp
	}

	for name, tc := range map[string]struct{ winner, loser *sspv1.SSP }{
		"the oldest":                             {ssp("own/b", 1), ssp("own/a", 2, sspv1.Finalizer)},
		"in one second, the one being served":    {ssp("own/b", 1, sspv1.Finalizer), ssp("own/a", 1)},
		"else by name":                           {ssp("own/a", 1), ssp("own/b", 1)},
		"the oldest during its clean-up":         {deleting(ssp("own/b", 1, sspv1.LegacyFinalizer)), ssp("own/a", 2)},
		"the next after that":                    {ssp("own/b", 2), deleting(ssp("own/a", 1, "example.com/hold"))},
		"never a tenant's, whatever it forges":   {ssp("own/a", 2), ssp("tenant/a", 1, sspv1.Finalizer)},
		"nor once it has been told so":           {ssp("own/a", 2), saying(sspv1.ReasonNotServed, ssp("tenant/a", 1, sspv1.Finalizer))},
		"the one that is served, wherever it is": {saying("Waiting", ssp("other/a", 2, sspv1.Finalizer)), ssp("own/a", 1)},
	} {
		for _, all := range [][]*sspv1.SSP{{tc.winner, tc.loser}, {tc.loser, tc.winner}} {
			assert.Equal(t, client.ObjectKeyFromObject(tc.winner), Scope{"own"}.elect(all), name)
		}
	}
}
