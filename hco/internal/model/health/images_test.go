package health

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestJudgeCron(t *testing.T) {
	lags := func(reason, message string, progress api.Condition) []api.Condition {
		return []api.Condition{conditions.New("UpToDate", false, reason, message), progress}
	}
	idle := conditions.New("Progressing", false, "NoImport", "")

	for name, tc := range map[string]struct {
		reported []api.Condition
		want     CronState
	}{
		"up to date": {[]api.Condition{conditions.New("UpToDate", true, "UpToDate", "Done"), idle}, CronState{}},
		"silent":     {nil, CronState{Reason: "NotReported", Message: "CDI has not reported on its DataImportCron yet"}},
		"no digest":  {lags("NoDigest", "None yet", idle), CronState{Reason: "NoDigest", Message: "None yet"}},
		"importing":  {lags("ImportProgressing", "Busy", conditions.New("Progressing", true, "ImportProgressing", "")), CronState{Reason: "ImportProgressing", Message: "Busy"}},
		"stuck":      {lags("Outdated", "Old", conditions.New("Progressing", false, "NotAuthorized", "")), CronState{Reason: "Outdated", Message: "Old (import: NotAuthorized)"}},
		"unstorable": {lags("not a reason", strings.Repeat("x", 999), idle), CronState{Reason: "Outdated", Message: strings.Repeat("x", 253) + "..."}},
	} {
		assert.Equal(t, tc.want, JudgeCron(&cdiv1.DataImportCron{Status: cdiv1.DataImportCronStatus{Conditions: tc.reported}}), name)
	}
}

func TestAnImageReportsOnItsCrons(t *testing.T) {
	crons := func(states map[string]CronState) *Crons {
		c := &Crons{States: map[types.NamespacedName]CronState{}}
		for suffix, state := range states {
			c.States[types.NamespacedName{Namespace: sspv1.GoldenImagesNamespace, Name: "centos-stream10-image-cron" + suffix}] = state
		}
		return c
	}
	for name, tc := range map[string]struct {
		workloads       string
		crons           *Crons
		status          metav1.ConditionStatus
		reason, message string
	}{
		"up to date": {"", crons(map[string]CronState{"": {}}), "True", "UpToDate", ""},
		"no cron":    {"", crons(nil), "False", "NoCron", "no DataImportCron"},
		"unreadable": {"", &Crons{Unreadable: true}, "Unknown", "CronsUnreadable", "cannot read"},
		"one lags":   {"amd64 arm64", crons(map[string]CronState{"-amd64": {}, "-arm64": {Reason: "NoDigest", Message: "None"}}), "False", "NoDigest", "arm64: None"},
		"the worst comes first": {"amd64 arm64", crons(map[string]CronState{
			"-amd64": {Reason: "ImportProgressing", Message: "Busy"}, "-arm64": {"ImageNotFound", "Gone", "mend it"},
		}), "False", "ImageNotFound", "arm64: Gone; amd64: Busy"},
		"a later poll fails": {"", crons(map[string]CronState{"": {ReasonLastPollFailed, "Denied", "mend it"}}), "True", ReasonLastPollFailed, "Denied"},
		"none lags":          {"amd64 arm64", crons(map[string]CronState{"-amd64": {}, "-arm64": {}}), "True", "UpToDate", ""},
		"withheld":           {"ppc64le", crons(nil), "False", "UnsupportedArchitectures", "No workload node"},
	} {
		t.Run(name, func(t *testing.T) {
			p := Pass{Input: settings.Input{HyperConverged: &hcov1.HyperConverged{}}, Crons: tc.crons, Now: time.Unix(1e9, 0)}
			p.Spec.FeatureGates.EnableMultiArchBootImageImport = new(tc.workloads != "")
			p.Cluster = topology.Cluster{ControlPlaneArchitectures: []string{"amd64"}, WorkloadArchitectures: strings.Fields(tc.workloads)}

			images, _ := p.goldenImages()
			reported := images[0].Status.Conditions
			require.NotEmpty(t, reported)
			assert.Equal(t, tc.status, reported[0].Status)
			assert.Equal(t, tc.reason, reported[0].Reason)
			assert.Contains(t, reported[0].Message, tc.message)

			p.Status.DataImportCronTemplates, p.Now = images, p.Now.Add(time.Hour)
			later, _ := p.goldenImages()
			assert.Equal(t, images, later, "time alone changes nothing")
		})
	}
}

func TestAnImageThatCannotBeDeployedOnlyDegrades(t *testing.T) {
	const name = "centos-stream10-image-cron"
	onlyImages := cond(sspv1.ConditionOnlyImagesDegraded, "True", "")
	for cause, fault := range map[string]func(*stack){
		"needs a spec": func(s *stack) {
			s.Spec.DataImportCronTemplates = []hcov1.DataImportCronTemplate{{ObjectMeta: api.ObjectMeta{Name: name}}}
		},
		"over quota": func(s *stack) {
			s.ssp.says(available, cond("Degraded", "True", "over quota"), onlyImages)
			s.ssp.Object.Object["status"].(map[string]any)["failedCrons"] = []any{
				map[string]any{"namespace": sspv1.GoldenImagesNamespace, "name": name, "reason": "InvalidTemplate", "message": "over quota"},
			}
		},
	} {
		t.Run(cause, func(t *testing.T) {
			s := newStack()
			fault(s)
			s.runAfter(0)
			s.runAfter(2 * limits.RolloutDeadline)
			s.assertFaults(t, faults{"Degraded": reasonNotDeployed})
			assert.Contains(t, s.condition("Degraded").Message, cause)
			assert.Equal(t, hcov1.SystemHealthWarning, s.Status.SystemHealthStatus)
			assert.NoError(t, Ready(s.HyperConverged, nil, limits, s.Now))

			deployed := meta.FindStatusCondition(s.Status.DataImportCronTemplates[0].Status.Conditions, hcov1.ConditionDeployed)
			require.NotNil(t, deployed)
			assert.Contains(t, deployed.Message, cause)
			assert.Empty(t, s.Status.DataImportCronTemplates[1].Status.Conditions)

			s.cdi.says(available, cond("Degraded", "True", "crashing"))
			s.runAfter(0)
			s.assertFaults(t, faults{"Available": "HCODegraded", "Degraded": "CDIDegraded", "Upgradeable": "HCODegraded"})
			assert.NoError(t, Ready(s.HyperConverged, nil, limits, s.Now), "a grave fault gets its whole deadline")
			assert.Error(t, Ready(s.HyperConverged, nil, limits, s.Now.Add(limits.ComponentDeadline+time.Second)))
		})
	}
}

func TestAFailedImageHidesNothingElseOfSSP(t *testing.T) {
	s := newStack()
	s.ssp.says(available, cond("Degraded", "True", "over quota"), cond(sspv1.ConditionOnlyImagesDegraded, "True", ""))
	s.runAfter(0)
	assert.Equal(t, hcov1.ComponentDegraded, s.Status.Components[1].State)

	s.ssp.Object.SetGeneration(2)
	s.runAfter(0)
	s.assertFaults(t, faults{"Degraded": reasonNotDeployed, "Progressing": "SSPProgressing", "Upgradeable": "SSPProgressing"})
}
