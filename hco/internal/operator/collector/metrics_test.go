package collector

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
)

func TestLacksOperator(t *testing.T) {
	for name, tc := range map[string]struct {
		kind, reason string
		want         bool
	}{
		"the stub's Lease has run out":      {"CDI", "OperatorNotRunning", true},
		"ssp-operator has never answered":   {"SSP", "NotReported", true},
		"the real CDI may be still to come": {"CDI", "NotReported", false},
		"no CDI is installed":               {"CDI", "CRDMissing", false},
		"an operator that runs, and fails":  {"SSP", "OperatorFailing", false},
	} {
		assert.Equal(t, tc.want, lacksOperator(component.Named(tc.kind), hcov1.ComponentStatus{Reason: tc.reason}), name)
	}
}

func TestOnlyAnImageThatShouldBeImportedIsOutdated(t *testing.T) {
	now := time.Now()
	for reason, tc := range map[string]struct {
		status metav1.ConditionStatus
		want   float64
	}{
		"UpToDate":                 {metav1.ConditionTrue, 0},
		"ImportProgressing":        {metav1.ConditionFalse, 3600},
		"InvalidTemplate":          {metav1.ConditionFalse, 3600},
		"NoCron":                   {metav1.ConditionFalse, 0},
		"UnsupportedArchitectures": {metav1.ConditionFalse, 0},
		"CronsUnreadable":          {metav1.ConditionUnknown, 0},
	} {
		image := hcov1.DataImportCronTemplateStatus{Status: hcov1.TemplateStatus{Conditions: []metav1.Condition{
			{Type: hcov1.ConditionUpToDate, Status: tc.status, Reason: reason, LastTransitionTime: metav1.NewTime(now.Add(-time.Hour))},
		}}}
		assert.Equal(t, tc.want, secondsSince(outdatedSince(image), now), reason)
	}
}
