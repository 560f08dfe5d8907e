package health

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/ssp/api/failure"
)

func TestTheCauseOfAFailedPoll(t *testing.T) {
	const ping = `pinging container registry r.example: Get "https://r.example/v2/": `
	for _, tc := range []struct {
		cause      failure.Cause
		reason     string
		cannotPass bool
	}{
		{failure.Failed("", "reading manifest 9 in r.example/os: manifest unknown"), "ImageNotFound", true},
		{failure.Failed("", `reading manifest 9 in r.example/os: StatusCode: 404, "404 page not found"`), "ImageNotFound", true},
		{failure.Failed("ErrImagePull", `failed to resolve reference "r.example/os:9": r.example/os:9: not found`), "ImageNotFound", true},
		{failure.Failed("", "reading manifest 9 in r.example/os: requested access to the resource is denied"), "RegistryDenied", true},
		{failure.Failed("", "reading manifest 9 in r.example/os: denied"), "RegistryDenied", true},
		{failure.Failed("", `reading manifest 9 in r.example/os: StatusCode: 403, "no"`), "RegistryDenied", true},
		{failure.Failed("", "open /certs/ca.crt: permission denied"), "PollFailed", false},
		{failure.Failed("", "Could not parse image: invalid reference format"), "ImageNotFound", true},
		{failure.Failed("", ping+"tls: first record does not look like a TLS handshake"), "RegistryNotTrusted", true},
		{failure.Failed("", "unable to retrieve auth token: invalid username/password: unauthorized"), "RegistryDenied", true},
		{failure.Failed("", ping+"tls: failed to verify certificate: x509: certificate signed by unknown authority"), "RegistryNotTrusted", true},
		{failure.Failed("", ping+"http: server gave HTTP response to HTTPS client"), "RegistryNotTrusted", true},
		{failure.Failed("", ping+"dial tcp: lookup r.example on 10.96.0.10:53: no such host"), "RegistryUnreachable", false},
		{failure.Failed("", "reading manifest 9 in r.example/os: received unexpected HTTP status: 503 Service Unavailable"), "RegistryUnreachable", false},
		{failure.Failed("", "reading manifest 9 in r.example/os: toomanyrequests: unauthorized users have a lower limit"), "RegistryUnreachable", false},
		{failure.Failed("", "reading manifest 9 in r.example/code:5000: manifest unknown"), "ImageNotFound", true},
		{failure.Failed("", "Failed getting DataImportCron a/b: Unauthorized"), "PollFailed", false},
		{failure.Failed("OOMKilled", ""), "PollFailed", false},
		{failure.Waiting("CreateContainerConfigError", `secret "login" not found`), "SecretMissing", true},
		{failure.Waiting("CreateContainerConfigError", "failed to sync secret cache: timed out waiting for the condition"), "PollWaiting", false},
		{failure.Waiting("ErrImagePull", "quay.io/kubevirt/cdi-importer:v9: not found"), "PollWaiting", false},
	} {
		state := ExplainPoll("os-cron", tc.cause)
		assert.Equal(t, tc.reason, state.Reason, tc.cause)
		assert.Equal(t, tc.cannotPass, CannotPass(state.Reason), tc.cause)
		assert.Contains(t, state.Message, tc.cause.String())
		assert.NotEmpty(t, state.Next)
	}
}

func TestTheCauseOfAFailedImport(t *testing.T) {
	killed := failure.Failed("OOMKilled", "")
	for _, tc := range []struct {
		record     failure.Import
		reason     string
		cannotPass bool
	}{
		{failure.Import{Cause: killed, Restarts: 20}, "ImporterOutOfMemory", true},
		{failure.Import{Cause: killed, Restarts: 1}, "ImportFailed", false},
		{failure.Import{Cause: killed, Restarts: 20, Running: true}, "ImportFailed", false},
		{failure.Import{Cause: failure.Failed("Error", "DataVolume too small to contain image")}, "VolumeTooSmall", true},
		{failure.Import{Cause: failure.Failed("Error", "blockdev: cannot open /dev/cdi-block-volume: Permission denied")}, "BlockDeviceDenied", true},
		{failure.Import{Cause: failure.Failed("Error", "Unable to process data: Failed to find VM disk image file in the container image")}, "NoDiskInImage", true},
		{failure.Import{Cause: failure.Failed("Error", "Unable to process data: unexpected EOF")}, "RegistryUnreachable", false},
		{failure.Import{Cause: failure.Waiting("ErrClaimNotValid", "no accessMode specified in StorageProfile local")}, "StorageNotUsable", true},
		{failure.Import{Cause: failure.Waiting("ErrExceededQuota", "exceeded quota: disks")}, "QuotaExceeded", false},
		{failure.Import{Cause: failure.Waiting("Pending", "PVC os-1 Pending")}, "ImportWaiting", false},
	} {
		cron := &cdiv1.DataImportCron{Status: cdiv1.DataImportCronStatus{
			CurrentImports: []cdiv1.ImportStatus{{DataVolumeName: "os-1"}},
			Conditions:     []api.Condition{conditions.New("UpToDate", false, "ImportProgressing", "Import is progressing")},
		}}
		tc.record.DataVolume = "os-1"
		failure.Record(cron, nil, &tc.record)
		state := JudgeCron(cron)
		assert.Equal(t, tc.reason, state.Reason, tc.record)
		assert.Equal(t, tc.cannotPass, CannotPass(state.Reason), tc.record)

		cron.Status.CurrentImports[0].DataVolumeName = "os-2"
		assert.Equal(t, "ImportProgressing", JudgeCron(cron).Reason, "the record is of another import")

		tc.record.DataVolume = "os-1; reboot"
		cron.Status.CurrentImports[0].DataVolumeName = tc.record.DataVolume
		failure.Record(cron, nil, &tc.record)
		assert.Empty(t, JudgeCron(cron).Next, "what is no name goes into no command")
	}
}

func TestEveryImageIsReportedOn(t *testing.T) {
	const total = 1000
	p := Pass{Input: settings.Input{HyperConverged: &hcov1.HyperConverged{}}, Crons: &Crons{States: map[types.NamespacedName]CronState{}}, Now: time.Unix(1e9, 0)}
	p.Spec.EnableCommonBootImageImport = new(false)
	for i := range total {
		name := fmt.Sprintf("%059d", i)
		spec := &cdiv1.DataImportCronSpec{Schedule: "@daily", ManagedDataSource: name}
		spec.Template.Spec.Source = &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://r.example/os"}}
		spec.Template.Spec.Storage = &cdiv1.StorageSpec{}
		p.Spec.DataImportCronTemplates = append(p.Spec.DataImportCronTemplates, hcov1.DataImportCronTemplate{ObjectMeta: api.ObjectMeta{Name: name}, Spec: spec})
		p.Crons.States[cronKey("", name)] = []CronState{{}, {"ImageNotFound", "Gone", "mend it"}}[i%2]
	}

	p.Status = p.baseStatus()
	all := AllImages(p.Status)
	require.Len(t, all, total)
	assert.Len(t, p.Status.DataImportCronTemplates, maxListedImages)
	assert.EqualValues(t, []int32{total, total / 2}, []int32{p.Status.GoldenImages.Total, p.Status.GoldenImages.UpToDate})
	assert.Equal(t, "mend it", all[maxListedImages+1].Status.Next)
	last := all[total-1]
	assert.Equal(t, last.Name, last.Spec.ManagedDataSource)
	assert.Equal(t, "ImageNotFound", last.Status.Conditions[0].Reason)

	p.Now = p.Now.Add(time.Hour)
	assert.Equal(t, p.Status, p.baseStatus(), "time alone changes nothing")

	p.Spec.DataImportCronTemplates = append(p.Spec.DataImportCronTemplates, p.Spec.DataImportCronTemplates...)
	assert.Equal(t, p.Status, p.baseStatus(), "the last good list stays in force")

	p.Findings = finding.List{finding.New(finding.StatusRefused, "too large")}
	assert.Equal(t, &hcov1.GoldenImagesStatus{Total: total, UpToDate: total / 2}, p.baseStatus().GoldenImages)
}

func TestWhatUpstreamsCRDDropsIsNotWrittenAgain(t *testing.T) {
	stored := hcov1.HyperConvergedStatus{DataImportCronTemplates: []hcov1.DataImportCronTemplateStatus{{}}}
	next := hcov1.HyperConvergedStatus{
		Components: []hcov1.ComponentStatus{{Name: "SSP"}}, GoldenImages: &hcov1.GoldenImagesStatus{Total: 1},
		DataImportCronTemplates: []hcov1.DataImportCronTemplateStatus{{Status: hcov1.TemplateStatus{Next: "mend it"}}},
	}
	assert.Equal(t, stored, Storable(stored, next))

	stored.Components = next.Components
	assert.Equal(t, "mend it", Storable(stored, next).DataImportCronTemplates[0].Status.Next, "our own CRD keeps all of it")
}
