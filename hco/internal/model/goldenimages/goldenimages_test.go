package goldenimages

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
	sspv1 "keelson.dev/ssp/api/v1beta3"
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

const goodTemplate = `{metadata: {name: corp, namespace: team, labels: {a: b}, annotations: {c: d}}, spec: {schedule: "@daily", managedDataSource: base, importsToKeep: 1,
  template: {metadata: {labels: {e: f}}, spec: {source: {registry: {url: "docker://mirror.example/corp"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}`

func TestABadTemplateIsNamedAndHeldAlone(t *testing.T) {
	const (
		volume   = "spec.template.spec"
		registry = volume + ".source.registry"
		url      = `url: "docker://mirror.example/corp"`
	)
	for _, tc := range []struct{ old, replacement, field string }{
		{"name: corp", "name: corp.base", ""},
		{"name: corp", "name: " + strings.Repeat("a", 63), ""},
		{url, "imageStream: corp, pullMethod: node", ""},
		{"registry: {" + url, "pvc: {namespace: a, name: b", ""},
		{"name: corp", "name: corp_base", "metadata.name"},
		{"name: corp", "name: " + strings.Repeat("a", 64), "metadata.name"},
		{"namespace: team", "namespace: team.a", "metadata.namespace"},
		{"a: b", "a: b b", "metadata.labels"},
		{"c: d", "c c: d", "metadata.annotations"},
		{"c: d", hcov1.AnnotationEnableTemplate + `: "no"`, "metadata.annotations[" + hcov1.AnnotationEnableTemplate + "]"},
		{"@daily", "daily", "spec.schedule"},
		{"Source: base", "Source: Base", "spec.managedDataSource"},
		{"Source: base", `Source: ""`, "spec.managedDataSource"},
		{"importsToKeep: 1", "importsToKeep: -1", "spec.importsToKeep"},
		{"importsToKeep: 1", "garbageCollect: Always", "spec.garbageCollect"},
		{"e: f}", "e: f f}", "spec.template.metadata.labels"},
		{"registry: {", "http: {", volume + ".source"},
		{"docker://", "", registry + ".url"},
		{"docker://", "https://", registry + ".url"},
		{url, "", registry},
		{url, url + ", pullMethod: Node", registry + ".pullMethod"},
		{url, url + ", secretRef: a_b", registry + ".secretRef"},
		{"storage: {resources", "pvc: {resources", volume + ".pvc.accessModes"},
		{"storage: {resources", "pvc: {}, storage: {resources", volume},
		{"storage: {resources", "contentType: archive, storage: {resources", volume},
		{"storage: {resources", "storage: {storageClassName: Fast, resources", volume + ".storage.storageClassName"},
		{"1Gi", "0", volume + ".storage.resources.requests.storage"},
	} {
		t.Run(tc.replacement, func(t *testing.T) {
			require.Contains(t, goodTemplate, tc.old)
			in := rendertest.Input(t, `dataImportCronTemplates: [`+strings.Replace(goodTemplate, tc.old, tc.replacement, 1)+`]`)
			var want []string
			if tc.field != "" {
				want = []string{"spec.dataImportCronTemplates[0]." + tc.field}
			}
			assert.Equal(t, want, fields(Validate(in.HyperConverged)))
			assert.Len(t, heldIn(t, in), len(want))
		})
	}
}

func TestWhatElseHoldsAnImage(t *testing.T) {
	named := func(name, annotation string) string {
		return strings.NewReplacer("name: corp", "name: "+name, "c: d", annotation).Replace(goodTemplate)
	}
	long, listed := strings.Repeat("a", 58), sspv1.AnnotationArchitectures+": arm64"
	for name, tc := range map[string]struct {
		spec, templates string
		fields, held    []string
	}{
		"a name that is taken": {"", goodTemplate + ", " + rendertest.DisabledTemplate("corp"),
			[]string{"spec.dataImportCronTemplates[1].metadata.name"}, []string{"corp"}},
		"no spec": {"", "{metadata: {name: fedora-image-cron}}", []string{"spec.dataImportCronTemplates[0].spec"}, []string{"fedora-image-cron"}},
		"a bad namespace for the built-in ones": {"commonBootImageNamespace: Images,", goodTemplate,
			[]string{"spec.commonBootImageNamespace"}, []string{"centos-stream10-image-cron", "centos-stream9-image-cron", "fedora-image-cron"}},
		"no room for the architecture": {"featureGates: {enableMultiArchBootImageImport: true},", named(long, listed),
			[]string{"spec.dataImportCronTemplates[0].metadata.name"}, []string{long}},
		"but not with one architecture": {"", named(long, listed), nil, nil},
		"and not once it is turned off": {"", named("corp_base", hcov1.AnnotationEnableTemplate+`: "false"`), nil, nil},
	} {
		in := rendertest.Input(t, `{`+tc.spec+` dataImportCronTemplates: [`+tc.templates+`]}`)
		assert.Equal(t, tc.fields, fields(Validate(in.HyperConverged)), name)
		assert.Equal(t, tc.held, heldIn(t, in), name)
	}
}

func fields(problems field.ErrorList) (all []string) {
	for _, problem := range problems {
		all = append(all, problem.Field)
	}
	return all
}

func heldIn(t *testing.T, in settings.Input) (names []string) {
	t.Helper()
	images, problems := InForce(in)
	require.Empty(t, problems)
	for _, image := range images {
		if WhyHeld(image) != "" {
			names = append(names, image.Name)
		}
	}
	return names
}

func TestAReplacementWithTheSameSourceKeepsItsArchitectures(t *testing.T) {
	for image, want := range map[string]string{"quay.io/containerdisks/fedora:latest": "amd64,arm64", "mirror.example/fedora": "arm64"} {
		template := strings.NewReplacer("name: corp", "name: fedora-image-cron", "c: d", sspv1.AnnotationArchitectures+": arm64", "mirror.example/corp", image).Replace(goodTemplate)
		in := rendertest.Input(t, `{featureGates: {enableMultiArchBootImageImport: true}, dataImportCronTemplates: [`+template+`]}`)
		in.Cluster.WorkloadArchitectures = []string{"amd64", "arm64"}
		images, _ := InForce(in)
		assert.Equal(t, want, images[2].Annotations[sspv1.AnnotationArchitectures], image)
	}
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

func TestHoldingAnImageEndsNone(t *testing.T) {
	const noBuiltIns = `enableCommonBootImageImport: false, featureGates: {enableMultiArchBootImageImport: true}`
	inForce := func(template string) ([]hcov1.DataImportCronTemplateStatus, error) {
		in := rendertest.Input(t, `{`+noBuiltIns+`, dataImportCronTemplates: [`+template+`]}`)
		in.Cluster.WorkloadArchitectures = []string{"amd64", "arm64"}
		images, problems := InForce(in)
		return images, problems.ToAggregate()
	}

	images, err := inForce(`{spec: {managedDataSource: corp}}`)
	require.NoError(t, err)
	assert.Contains(t, WhyHeld(images[0]), "[0].metadata.name")

	images, err = inForce(`{metadata: {name: a, annotations: {` + sspv1.AnnotationArchitectures + `: amd46}}, spec: {}}`)
	require.NoError(t, err)
	assert.NotEmpty(t, WhyHeld(images[0]))
	assert.Equal(t, []string{"amd64", "arm64"}, ArchitecturesOf(images[0]))

	images, err = inForce(strings.Replace(goodTemplate, "c: d", sspv1.AnnotationHeld+": copied", 1))
	require.NoError(t, err)
	assert.Empty(t, WhyHeld(images[0]))
}
