package health

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/finding"
)

func TestRunning(t *testing.T) {
	refused := failing("webhook refused")
	contest := finding.List{finding.New(finding.Contested, "argocd keeps changing spec.x")}
	silent := faults{"Available": "SSPConditions", "Progressing": "SSPConditions", "Upgradeable": "SSPConditions"}
	progressing := faults{"Progressing": "SSPProgressing", "Upgradeable": "SSPProgressing"}
	missing := faults{"ReconcileComplete": "ReconcileFailed", "Available": "SSPNotAvailable", "Upgradeable": "ReconcileFailed"}
	unavailable := faults{"Available": "SSPNotAvailable", "Upgradeable": "SSPNotAvailable"}
	component, rollout := limits.ComponentDeadline, limits.RolloutDeadline

	for _, tc := range []struct {
		name   string
		change func(*Observation)
		faults faults
		health hcov1.SystemHealth
		line   string
		// deadline is when it is Degraded at the latest, or zero for never.
		deadline time.Duration
	}{
		{"healthy", func(*Observation) {}, faults{}, "healthy", "Healthy: ", 0},
		{"not yet created", func(o *Observation) { o.Object = nil }, silent, "error", "Progressing: SSP is being created", component},
		{"silent", func(o *Observation) { o.says() }, silent, "error", "Progressing: SSP has no conditions: its operator has not answered", component},
		{"behind its generation", func(o *Observation) { o.Object.SetGeneration(2) }, progressing, "warning", "Progressing: SSP has not reported on its current spec", component},
		{"updating", func(o *Observation) {
			o.says(available, cond("Progressing", "True", ""), cond("Degraded", "True", "to 2.0"))
			o.Object.SetGeneration(2)
		},
			progressing, "warning", "Progressing: SSP is progressing: to 2.0", rollout},
		{"deploying", func(o *Observation) {
			o.says(cond("Available", "False", "no pods"), cond("Progressing", "True", "starting"))
		},
			faults{"Available": "SSPNotAvailable", "Progressing": "SSPProgressing", "Upgradeable": "SSPProgressing"},
			"error", "Progressing: SSP is progressing: starting; SSP is not available: no pods", rollout},
		{"failed behind its generation", func(o *Observation) { o.says(available, cond("Degraded", "True", "failed")); o.Object.SetGeneration(2) },
			faults{"Available": "HCODegraded", "Degraded": "SSPDegraded", "Upgradeable": "HCODegraded"}, "error", "Degraded: SSP is degraded: failed", component},
		{"not synchronized", func(o *Observation) {
			o.says(cond("Synchronized", "False", "ignored"))
			o.Explanation = finding.New(ReasonVirtOperator, "misplaced")
		},
			faults{"Available": "HCODegraded", "Degraded": "SSPDegraded", "Upgradeable": "HCODegraded"}, "error", "Degraded: SSP is degraded: ignored (misplaced)", component},
		{"believed if it reports no generations", func(o *Observation) { o.Object.SetGeneration(2); o.ReportsGeneration = false }, faults{}, "healthy", "Healthy: ", 0},
		{"just changed", func(o *Observation) { o.SpecChanged = true }, progressing, "warning", "Progressing: SSP has just been changed", 0},
		{"progressing", func(o *Observation) { o.says(available, cond("Progressing", "True", "rolling")) },
			progressing, "warning", "Progressing: SSP is progressing: rolling", rollout},
		{"at another version", func(o *Observation) { o.ExpectedVersion = "2.0" }, progressing, "warning", "Progressing: SSP is at version 1.0, not yet 2.0", rollout},
		{"unavailable", func(o *Observation) { o.says(cond("Available", "False", "no pods")) }, unavailable, "error", "Unavailable: SSP is not available: no pods", component},
		{"unsure of its availability", func(o *Observation) { o.says(cond("Available", "Unknown", "")) }, unavailable, "error", "Unavailable: SSP is not available", component},
		{"saying nothing of availability", func(o *Observation) { o.says(cond("Degraded", "False", "")) }, unavailable, "error", "Unavailable: SSP is not available", component},
		{"degraded", func(o *Observation) { o.says(available, cond("Degraded", "True", "crashing")) },
			faults{"Available": "HCODegraded", "Degraded": "SSPDegraded", "Upgradeable": "HCODegraded"}, "error", "Degraded: SSP is degraded: crashing", component},
		{"not upgradeable", func(o *Observation) { o.says(available, cond("Upgradeable", "False", "")) },
			faults{"Upgradeable": "SSPNotUpgradeable"}, "healthy", "Healthy: ", 0},
		{"a failed update leaves it available", func(o *Observation) { o.Findings = refused },
			faults{"ReconcileComplete": "ReconcileFailed", "Upgradeable": "ReconcileFailed"}, "warning", "Degraded: SSP is not reconciled: webhook refused", 0},
		{"a failed create does not", func(o *Observation) { o.Object, o.Findings = nil, refused }, missing, "error", "Unavailable: SSP is not reconciled: webhook refused", component},
		{"a required CRD is missing", func(o *Observation) { o.Object, o.Served = nil, false },
			missing, "error", "Unavailable: SSP cannot be deployed: the CRD SSP.test is missing or being deleted", component},
		{"an optional CRD is missing", func(o *Observation) { o.Object, o.Served, o.Required = nil, false, false }, faults{}, "healthy", "NotInstalled: ", 0},
		{"deleted by hand", func(o *Observation) { o.terminatesAt(epoch) },
			faults{"Available": "SSPProgressing", "Progressing": "SSPProgressing", "Upgradeable": "SSPProgressing"},
			"error", "Progressing: SSP is being deleted, held by the finalizers test/hold, and will be created again", component},
		{"a write that met a conflict", func(o *Observation) { o.SpecPending = true }, progressing, "warning", "Progressing: SSP has not been given its current spec yet", 0},
		{"its operator is dead", func(o *Observation) { o.OperatorFault = OperatorNotRunning(types.NamespacedName{Name: "op"}) },
			faults{"Available": "HCODegraded", "Degraded": "SSPDegraded", "Upgradeable": "HCODegraded"},
			"error", "Degraded: SSP is not being kept up: op is not running: its Lease has run out", component},
		{"about to resume", func(o *Observation) { o.Object.Object["status"].(map[string]any)["paused"] = true },
			faults{"Upgradeable": "SSPPaused"}, "warning", "Paused: SSP has not resumed yet", 0},
		{"paused", func(o *Observation) {
			o.Object.SetAnnotations(map[string]string{"kubevirt.io/operator.paused": "true"})
			o.Object.Object["status"].(map[string]any)["paused"] = true
		},
			faults{"Upgradeable": "SSPPaused"}, "warning", "Paused: SSP is paused by its own annotation, so nothing of it is repaired", 0},
		{"fought over", func(o *Observation) { o.Findings = contest }, faults{"OwnershipContested": "FieldContested"}, "healthy", "Healthy: ", 0},
		{"a repair in a fight does not move Available", func(o *Observation) { o.Findings = contest; o.Object.SetGeneration(2) },
			faults{"OwnershipContested": "FieldContested", "Progressing": "SSPProgressing", "Upgradeable": "SSPProgressing"},
			"warning", "Progressing: SSP has not reported on its current spec", component},
		{"in a fight of its own", func(o *Observation) { o.says(available, cond("OwnershipContested", "True", "")) },
			faults{"OwnershipContested": "FieldContested"}, "healthy", "Healthy: ", 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newStack()
			tc.change(s.ssp)
			s.runAfter(0)
			s.assertFaults(t, tc.faults)
			assert.Equal(t, tc.health, s.Status.SystemHealthStatus)
			assert.Equal(t, hcov1.ComponentStatus{Name: "CDI", State: "Healthy", Version: "1.0"}, s.Status.Components[0])
			assert.Equal(t, tc.line, string(s.Status.Components[1].State)+": "+s.Status.Components[1].Message)

			assert.Equal(t, s.Status.Components[1].Message != "", s.Status.Components[1].Reason != "" && s.Status.Components[1].Next != "", "a cause has its reason and its next step")
			first := s.Status.DeepCopy()
			s.runAfter(cmp.Or(tc.deadline, component))
			assert.Equal(t, *first, s.Status, "time alone changes nothing before the deadline")
			assert.Zero(t, s.runAfter(time.Second))
			assert.Equal(t, tc.deadline > 0, s.condition("Degraded").Status == "True")

			second := s.Status.DeepCopy()
			s.runAfter(time.Hour)
			assert.Equal(t, *second, s.Status, "nor after it")

			*s.ssp = healthy("SSP")
			s.runAfter(0)
			s.assertFaults(t, faults{})
		})
	}
}

func TestEveryUnhealthyComponentIsNamed(t *testing.T) {
	s := newStack()
	s.cdi.says(cond("Available", "False", "no storage"))
	s.ssp.says(cond("Available", "False", "no pods"))
	s.runAfter(0)
	const causes = "CDI is not available: no storage; SSP is not available: no pods"
	assert.Equal(t, causes, s.condition("Available").Message)
	assert.Equal(t, causes+"; to upgrade anyway, annotate the HyperConverged hco.kubevirt.io/allow-upgrade=true", s.condition("Upgradeable").Message)

	s.cdi.says(cond("Available", "False", strings.Repeat("verbose ", 1000)))
	s.runAfter(0)
	assert.Contains(t, s.condition("Available").Message, "SSP is not available: no pods", "a long cause crowds out no other")
}

func TestNoDeadlineRunsWhileTheStackIsIgnored(t *testing.T) {
	s := newStack()
	s.Status = Ignored(s.HyperConverged, Misplaced("away", "home"), s.Now)
	s.ssp.says()
	assert.Equal(t, 5*time.Minute+time.Second, s.runAfter(time.Hour))
	assert.EqualValues(t, "False", s.condition("Degraded").Status)
}

func TestEachComponentHasItsOwnDeadline(t *testing.T) {
	s := newStack()
	s.ssp.says()
	assert.Equal(t, 5*time.Minute+time.Second, s.runAfter(0))
	s.cdi.says()
	s.ssp.says(cond("Available", "False", "no pods"))
	assert.Equal(t, time.Minute+time.Second, s.runAfter(4*time.Minute), "a new symptom does not restart the wait")

	assert.Equal(t, 4*time.Minute, s.runAfter(time.Minute+time.Second))
	assert.Equal(t, "SSP is not available: no pods (for more than 5m0s)", s.condition("Degraded").Message)

	s.cdi.says(available)
	s.ssp.says(available)
	assert.Zero(t, s.runAfter(0))
	s.ssp.says()
	assert.Equal(t, 5*time.Minute+time.Second, s.runAfter(0), "a recovery does")
}

// CDI says so for some 20 seconds of each drain.
func TestDegradedWithNoReasonIsAStartingPodUntilTheDeadline(t *testing.T) {
	s := newStack()
	s.cdi.says(available, cond("Degraded", "True", ""))
	recheck := s.runAfter(0)
	s.assertFaults(t, faults{"Progressing": "CDIProgressing", "Upgradeable": "CDIProgressing"})
	assert.Equal(t, 5*time.Minute+time.Second, recheck)
	s.runAfter(recheck)
	s.assertFaults(t, faults{"Available": "HCODegraded", "Degraded": "CDIDegraded", "Progressing": "CDIProgressing", "Upgradeable": "CDIProgressing"})
}

func TestAComponentWhoseCRDHasGoneIsMissed(t *testing.T) {
	s := newStack()
	s.ssp.Required = false
	s.runAfter(0)
	s.ssp.Object, s.ssp.Findings = nil, failing("its CRD is terminating")
	s.runAfter(0)
	s.ssp.Served, s.ssp.Findings = false, nil
	for range 2 {
		s.runAfter(time.Hour)
		s.assertFaults(t, faults{"Available": "HCODegraded", "Degraded": "SSPDegraded", "Upgradeable": "HCODegraded"})
	}

	s.Annotations = map[string]string{hcov1.AnnotationForgetComponents: "ssp"}
	s.runAfter(0)
	s.assertFaults(t, faults{})
	s.Annotations = nil
	s.runAfter(0)
	s.assertFaults(t, faults{})
}

func TestTheDeadlineRunsUnderACRDThatStoresNoComponents(t *testing.T) {
	s := newStack()
	s.ssp.says()
	s.runAfter(0)
	s.Status.Components = nil
	s.runAfter(limits.ComponentDeadline + time.Second)
	assert.Equal(t, "SSPDegraded", s.condition("Degraded").Reason)
}

func TestAComponentsOwnWritesDoNotChangeTheStatus(t *testing.T) {
	s := newStack()
	s.Schedule, s.Generation = "1 2/12 * * *", 7
	s.ssp.Object.SetUID("uid")
	s.ssp.Object.SetResourceVersion("42")
	s.runAfter(0)
	assert.Equal(t, corev1.ObjectReference{APIVersion: "test/v1", Kind: "SSP", Name: "ours", UID: "uid"}, s.Status.RelatedObjects[1])
	assert.Equal(t, s.Schedule, s.Status.DataImportSchedule)
	assert.EqualValues(t, 7, s.Status.ObservedGeneration)
	assert.EqualValues(t, 7, s.condition("Available").ObservedGeneration)
}

func TestTheVersionMovesWhenEveryComponentHas(t *testing.T) {
	for name, target := range map[string]string{"an upgrade": "2.0", "a downgrade": "0.9"} {
		t.Run(name, func(t *testing.T) {
			s := newStack()
			s.runAfter(0)
			s.OperatorVersion, s.ssp.ExpectedVersion = target, target
			s.runAfter(0)
			s.assertFaults(t, faults{"Progressing": "HCOUpgrading", "Upgradeable": "HCOUpgrading"})
			assert.Equal(t, "moving from version 1.0 to "+target+"; SSP is at version 1.0, not yet "+target, s.condition("Progressing").Message)

			s.ssp.Object.Object["status"] = map[string]any{"observedGeneration": int64(1), "observedVersion": target, "conditions": []any{available}}
			s.cdi.Findings = failing("refused")
			s.runAfter(0)
			assert.Equal(t, "1.0", storedVersion(s.Status), "the right versions are not enough")
			assert.Contains(t, s.condition("Progressing").Message, "CDI is not reconciled")

			s.cdi.Findings = nil
			s.runAfter(0)
			s.assertFaults(t, faults{})
			assert.Equal(t, []hcov1.Version{{Name: "operator", Version: target}}, s.Status.Versions)
		})
	}
}

func TestAMisplacedHyperConvergedIsToldWhereItBelongs(t *testing.T) {
	s := newStack()
	s.Status = Ignored(s.HyperConverged, Misplaced("away", "home"), epoch)
	s.assertFaults(t, faults{"ReconcileComplete": "InvalidRequest", "Available": "InvalidRequest", "Upgradeable": "InvalidRequest"})
	assert.Contains(t, s.condition("Available").Message, "serves only the namespace home")
	assert.Equal(t, s.Status, Ignored(s.HyperConverged, Misplaced("away", "home"), epoch.Add(time.Hour)))
}

func TestTheNextStepIsTheLeastDestructive(t *testing.T) {
	says := func(reason, message string) func(*Observation) {
		return func(o *Observation) {
			o.says(map[string]any{"type": "Degraded", "status": "True", "reason": reason, "message": message})
		}
	}
	for want, change := range map[string]func(*Observation){
		"kubectl annotate ssp ours " + cdiv1.AnnotationAbandonUninstall: func(o *Observation) { says("UninstallBlocked", "workloads exist")(o); o.terminatesAt(epoch) },
		"serves test/hold; it is then made again":                       func(o *Observation) { o.terminatesAt(epoch) },
		"provides SSP.test": func(o *Observation) { o.Object, o.Served = nil, false },
		"correct spec.a[0] in": func(o *Observation) {
			o.Findings = finding.List{InvalidSpec(field.ErrorList{field.Required(field.NewPath("spec", "a").Index(0), "")}.ToAggregate())}
		},
		"-n ns describe deployment/kubemacpool": says("Failed", `Deployment "ns/kubemacpool" is not available`),
		"certificate of webhook a.b":            says("DeployFailed", `failed calling webhook "a.b": timeout`),
		"annotate it as the cause says":         says("InTheWay", "any words"),
		"mend what it reports":                  says("Unheard", "it failed"),
	} {
		s := newStack()
		change(s.ssp)
		s.runAfter(0)
		assert.Contains(t, s.Status.Components[1].Next, want)
		assert.NotContains(t, s.Status.Components[1].Next, "remove-workloads")
	}
}

func TestStorableAllowsForACRDThatDropsTheComponents(t *testing.T) {
	status := func(generation int64, components ...hcov1.ComponentStatus) hcov1.HyperConvergedStatus {
		return hcov1.HyperConvergedStatus{ObservedGeneration: generation, Components: components}
	}
	next := status(2, hcov1.ComponentStatus{Name: "SSP"})
	assert.Equal(t, status(2), Storable(status(2), next), "there is nothing to write")
	assert.Equal(t, next, Storable(status(1), next), "but other changes are still written there")
}
