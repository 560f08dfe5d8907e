package takeover

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
)

func parse(t *testing.T, fields string) *unstructured.Unstructured {
	t.Helper()
	return rendertest.Object(t, `{kind: Any, `+fields+`}`)
}

func TestKeepKubeVirt(t *testing.T) {
	const gates = `/spec/configuration/developerConfiguration/featureGates/-`
	for name, tt := range map[string]struct{ patch, theirs, ours, version, want string }{
		"nothing to keep": {theirs: `developerConfiguration: {featureGates: [A]}`, ours: `developerConfiguration: {featureGates: [B, A]}`},
		"emulation, after the user's own patch": {
			patch: `[{"op": "remove", "path": "/spec/x"}]`, theirs: `developerConfiguration: {useEmulation: true}`,
			want: `[{"op":"remove","path":"/spec/x"},{"op":"add","path":"/spec/configuration/developerConfiguration/useEmulation","value":true}]`,
		},
		"a binding whose name needs escaping": {
			theirs: `network: {binding: {a/b: {sidecarImage: x}, l2bridge: {}}}`, ours: `network: {binding: {l2bridge: {}}}`,
			want: `[{"op":"add","path":"/spec/configuration/network/binding/a~1b","value":{"sidecarImage":"x"}}]`,
		},
		"a gate": {theirs: `developerConfiguration: {featureGates: [PasstBinding]}`, want: `[{"op":"add","path":"` + gates + `","value":"PasstBinding"}]`},
		"a gate that is on by default": {
			version: "v1.9.0", ours: `developerConfiguration: {disabledFeatureGates: [ImageVolume]}`, want: `[{"op":"add","path":"` + gates + `","value":"ImageVolume"}]`,
		},
		"a gate that has become a field": {
			theirs: `persistentReservationConfiguration: {enabled: true}`, ours: `developerConfiguration: {featureGates: [PersistentReservation]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			hc := parse(t, `spec: {}`)
			hc.SetAnnotations(map[string]string{hcov1.AnnotationKubeVirtPatch: tt.patch})
			in := settings.Input{VirtOperator: settings.VirtOperator{Version: tt.version}}
			reasons, err := keepKubeVirt(hc, parse(t, `configuration: {`+tt.theirs+`}`).Object, parse(t, `configuration: {`+tt.ours+`}`).Object, in)
			require.NoError(t, err)
			assert.Equal(t, tt.want, hc.GetAnnotations()[hcov1.AnnotationKubeVirtPatch])
			assert.Equal(t, tt.want != "", len(reasons) > 0)
		})
	}
}

func TestKeepImages(t *testing.T) {
	const (
		fedora    = `{metadata: {name: fedora-image-cron}, spec: {managedDataSource: fedora, schedule: a}}`
		centos    = `{metadata: {name: centos-stream9-image-cron}, spec: {managedDataSource: centos-stream9}}`
		mine      = `{metadata: {name: mine}, spec: {managedDataSource: mine}}`
		keepsMore = `{metadata: {name: fedora-image-cron}, spec: {managedDataSource: fedora, importsToKeep: 3}}`
		off       = `annotations: {dataimportcrontemplate.kubevirt.io/enable: "false"}`
	)
	for name, tt := range map[string]struct{ spec, theirs, ours, want string }{
		"the same, at another time": {theirs: `{metadata: {name: fedora-image-cron}, spec: {managedDataSource: fedora, schedule: b}}`, ours: fedora},
		"upstream imports nothing": {
			spec: `dataImportCronTemplates: [` + mine + `]`, ours: fedora + `,` + mine,
			want: `enableCommonBootImageImport: false, dataImportCronTemplates: [{metadata: {name: mine, ` + off + `}, spec: {managedDataSource: mine}}]`,
		},
		"upstream lacks a built-in one": {
			theirs: fedora, ours: fedora + `,` + centos, want: `dataImportCronTemplates: [{metadata: {name: centos-stream9-image-cron, ` + off + `}}]`,
		},
		"upstream has one more":        {theirs: fedora + `,` + mine, ours: fedora, want: `dataImportCronTemplates: [` + mine + `]`},
		"upstream keeps older imports": {theirs: keepsMore, ours: fedora, want: `dataImportCronTemplates: [` + keepsMore + `]`},
	} {
		t.Run(name, func(t *testing.T) {
			hc, lists := parse(t, `spec: {`+tt.spec+`}`), parse(t, `theirs: [`+tt.theirs+`], ours: [`+tt.ours+`]`).Object
			reasons, err := keepImages(hc, objectsAt(lists, "theirs"), objectsAt(lists, "ours"))
			require.NoError(t, err)
			assert.Equal(t, parse(t, `spec: {`+tt.want+`}`), hc)
			assert.Equal(t, tt.want != "", len(reasons) > 0)
		})
	}
}

func TestReplayLeavesWhatSomeoneElseHasSet(t *testing.T) {
	from := parse(t, `spec: {enableCommonBootImageImport: false, dataImportCronTemplates: [a]}`)
	to := parse(t, `spec: {dataImportCronTemplates: [b]}`)
	hc := parse(t, `spec: {enableCommonBootImageImport: false, dataImportCronTemplates: [c], other: 1}`)
	kept, err := replay(hc, from, to)
	require.NoError(t, err)
	assert.Equal(t, []string{"spec.dataImportCronTemplates"}, kept)
	assert.Equal(t, parse(t, `spec: {dataImportCronTemplates: [c], other: 1}`), hc)
}
