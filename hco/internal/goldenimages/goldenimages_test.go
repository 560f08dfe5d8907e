package goldenimages

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/render/rendertest"
)

func TestGoldenImages(t *testing.T) {
	const (
		centos10 = "images/centos-stream10-image-cron: centos-stream10 at 7 3/12 * * * {common}"
		centos9  = "images/centos-stream9-image-cron: centos-stream9 at 7 3/12 * * * {common}"
		fedora   = "images/fedora-image-cron: fedora at 7 3/12 * * * {common}"
	)
	for _, tc := range []struct {
		name, templates string
		optOut          bool
		want            []string
	}{
		{name: "the built-in ones by default", want: []string{centos10, centos9, fedora}},
		{name: "an own one is sorted in", templates: rendertest.OwnTemplate("debian", "@daily"), want: []string{centos10, centos9, "/debian: own at @daily {}", fedora}},
		{name: "a built-in one can be disabled", templates: rendertest.DisabledTemplate("fedora-image-cron"), want: []string{centos10, centos9}},
		{name: "an own one can be disabled", templates: rendertest.DisabledTemplate("debian"), want: []string{centos10, centos9, fedora}},
		{name: "a replacement brings its own spec and namespace", templates: rendertest.OwnTemplate("fedora-image-cron", "@daily"),
			want: []string{centos10, centos9, "/fedora-image-cron: own at @daily {common, modified}"}},
		{name: "a replacement inherits a missing schedule", templates: rendertest.OwnTemplate("fedora-image-cron", ""),
			want: []string{centos10, centos9, "/fedora-image-cron: own at 7 3/12 * * * {common, modified}"}},
		{name: "opting out leaves only own ones", optOut: true, templates: rendertest.OwnTemplate("fedora-image-cron", "@daily"), want: []string{"/fedora-image-cron: own at @daily {}"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			spec := fmt.Sprintf(`{commonBootImageNamespace: images, enableCommonBootImageImport: %t, dataImportCronTemplates: [%s]}`, !tc.optOut, tc.templates)
			in := rendertest.Input(t, spec)
			images, problems := InForce(in)
			require.Empty(t, problems)

			var got []string
			for _, image := range images {
				origin := ""
				if image.Status.CommonTemplate {
					origin = "common"
				}
				if image.Status.Modified {
					origin += ", modified"
				}
				got = append(got, fmt.Sprintf("%s/%s: %s at %s {%s}", image.Namespace, image.Name, image.Spec.ManagedDataSource, image.Spec.Schedule, origin))
				assert.Equal(t, "true", image.Annotations[cdiv1.AnnotationImmediateBinding])
			}
			assert.Equal(t, tc.want, got)
			assert.Equal(t, rendertest.Input(t, spec), in, "the input is left alone")
		})
	}
}

func TestAUserMayTurnImmediateBindingOff(t *testing.T) {
	images, problems := InForce(rendertest.Input(t, `dataImportCronTemplates: [{metadata: {name: a, annotations: {`+cdiv1.AnnotationImmediateBinding+`: "false"}}, spec: {}}]`))
	require.Empty(t, problems)
	assert.Equal(t, "false", images[0].Annotations[cdiv1.AnnotationImmediateBinding])
}

func TestEveryBadTemplateIsNamed(t *testing.T) {
	_, problems := InForce(rendertest.Input(t, `
dataImportCronTemplates:
- {spec: {}}
- {metadata: {name: fedora-image-cron}}
- `+rendertest.DisabledTemplate("fedora-image-cron")+`
- {metadata: {name: b, annotations: {dataimportcrontemplate.kubevirt.io/enable: "no"}}, spec: {}}
- {metadata: {name: c, annotations: {dataimportcrontemplate.kubevirt.io/enable: "TRUE"}}, spec: {}}
- {metadata: {name: d}, spec: {schedule: daily}}`))
	assert.Equal(t, []string{
		`spec.dataImportCronTemplates[0].metadata.name: Required value`,
		`spec.dataImportCronTemplates[1].spec: Required value: a template that is enabled needs a spec`,
		`spec.dataImportCronTemplates[2].metadata.name: Duplicate value: "fedora-image-cron"`,
		`spec.dataImportCronTemplates[3].metadata.annotations[dataimportcrontemplate.kubevirt.io/enable]: Unsupported value: "no": supported values: "true", "false"`,
		`spec.dataImportCronTemplates[5].spec.schedule: Invalid value: "daily": expected exactly 5 fields, found 1: [daily]`,
	}, texts(problems))
}

func texts(problems field.ErrorList) (all []string) {
	for _, problem := range problems {
		all = append(all, problem.Error())
	}
	return all
}

func TestSchedule(t *testing.T) {
	const inUse, other = "59 11/12 * * *", "0 0/12 * * *"
	fresh := Schedule(rendertest.Input(t, `{}`).HyperConverged, nil)
	for _, tc := range []struct{ name, status, templates, inSSP, want string }{
		{name: "the stored one is kept", status: inUse, inSSP: rendertest.OwnTemplate("fedora-image-cron", other), want: inUse},
		{name: "a lost one is recovered from SSP", inSSP: rendertest.OwnTemplate("fedora-image-cron", inUse), want: inUse},
		{name: "a mangled one is recovered too", status: "61 0/12 * * *", inSSP: rendertest.OwnTemplate("fedora-image-cron", inUse), want: inUse},
		{name: "also from a replacement that inherited it", templates: rendertest.OwnTemplate("fedora-image-cron", ""), inSSP: rendertest.OwnTemplate("fedora-image-cron", inUse), want: inUse},
		{name: "not from a replacement with its own", templates: rendertest.OwnTemplate("fedora-image-cron", other), inSSP: rendertest.OwnTemplate("fedora-image-cron", other), want: fresh},
		{name: "not from a user's image", inSSP: rendertest.OwnTemplate("debian", other) + `, ` + rendertest.OwnTemplate("fedora-image-cron", inUse), want: inUse},
		{name: "not from what is malformed", inSSP: `text, {metadata: 1}, ` + rendertest.OwnTemplate("fedora-image-cron", "@daily"), want: fresh},
	} {
		t.Run(tc.name, func(t *testing.T) {
			hc := rendertest.Input(t, `dataImportCronTemplates: [`+tc.templates+`]`).HyperConverged
			hc.Status.DataImportSchedule = tc.status
			existing := []*unstructured.Unstructured{rendertest.Object(t, `kind: CDI`), rendertest.Object(t, `spec: {commonTemplates: {dataImportCronTemplates: [`+tc.inSSP+`]}}`)}
			assert.Equal(t, tc.want, Schedule(hc, existing))
		})
	}
}

func TestFreshSchedulesAreValidAndSpreadOut(t *testing.T) {
	hc, seen := rendertest.Input(t, `{}`).HyperConverged, map[string]bool{}
	for i := range 500 {
		hc.UID = types.UID(fmt.Sprint(i))
		require.Regexp(t, twiceDaily, Schedule(hc, nil))
		seen[Schedule(hc, nil)] = true
	}
	assert.Greater(t, len(seen), 250)
}
