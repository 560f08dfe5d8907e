package installer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/pass"
)

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func TestDeriveStatus(t *testing.T) {
	// Each of these helpers takes the reasons of the findings about the one CRD.
	served := func(reasons ...finding.Reason) (seen observation) {
		for _, reason := range reasons {
			seen.findings = append(seen.findings, finding.Finding{Reason: reason, Part: "crd"})
		}
		return seen
	}
	unusable := func(reasons ...finding.Reason) observation {
		return observation{findings: served(reasons...).findings, unusable: []string{"crd"}}
	}

	for name, tt := range map[string]struct {
		deployed      string
		seen          observation
		phase         api.Phase
		holding       []string
		reachesTarget bool
	}{
		"one kind is not served yet": {"", unusable(), api.PhaseDeploying, []string{"Progressing"}, false},
		"all are served":             {"", served(), api.PhaseDeployed, []string{"Available"}, true},
		"a fault is no rollout":      {"", unusable(finding.InTheWay), api.PhaseError, []string{"Degraded"}, false},
		"an upgrade is under way":    {"1", unusable(), api.PhaseUpgrading, []string{"Progressing"}, false},
		"an upgrade is refused":      {"1", served(finding.RequestFailed), api.PhaseError, []string{"Available", "Degraded"}, false},
		"a watch keeps failing":      {"2", served(finding.WatchFailed), api.PhaseError, []string{"Available", "Degraded"}, true},
		"a rival keeps deleting":     {"2", served(finding.KeptDeleted), api.PhaseError, []string{"Available", "Degraded"}, true},
		"a conflict ends no upgrade": {"1", served(finding.Conflict), "", nil, false},
		"a downgrade ends":           {"3", served(), api.PhaseDeployed, []string{"Available"}, true},
		"a blocked uninstall still serves": {
			"2", served(uninstallBlocked),
			api.PhaseDeleting, []string{"Available", "Degraded"}, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			status := deriveStatus(cdiv1.CDIStatus{ObservedVersion: tt.deployed}, tt.seen, "2", now)

			var holding []string
			for _, c := range status.Conditions {
				if conditions.IsTrue(status.Conditions, c.Type) {
					holding = append(holding, c.Type)
				}
			}
			assert.Equal(t, tt.holding, holding)
			assert.Equal(t, tt.phase, status.Phase)
			assert.Equal(t, tt.reachesTarget, status.ObservedVersion == "2")
			assert.Equal(t, status, deriveStatus(status, tt.seen, "2", now.Add(time.Hour)), "a second pass changes nothing")
		})
	}
}

func TestElect(t *testing.T) {
	cdi := func(name string, age time.Duration, finalizers ...string) resource {
		created := metav1.NewTime(now.Add(-age))
		return resource{primary: &pass.Primary{}, CDI: &cdiv1.CDI{ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: created, Finalizers: finalizers}}}
	}
	deleting := func(cdi resource) resource {
		cdi.DeletionTimestamp = new(metav1.NewTime(now))
		return cdi
	}

	for name, tt := range map[string]struct {
		all  []resource
		want string
	}{
		"none":                           {nil, ""},
		"the oldest":                     {[]resource{cdi("a", 0), cdi("b", time.Hour)}, "b"},
		"the incumbent on a tie":         {[]resource{cdi("a", 0), cdi("b", 0, cdiv1.Finalizer)}, "b"},
		"the incumbent until it is done": {[]resource{cdi("a", 0), deleting(cdi("b", 0, cdiv1.Finalizer))}, "b"},
		"not one that has been released": {[]resource{cdi("a", 0), deleting(cdi("b", time.Hour, "other"))}, "a"},
	} {
		assert.Equal(t, tt.want, elect(tt.all), name)
	}
}
