package takeover

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
)

func parse(t *testing.T, fields string) *unstructured.Unstructured {
	t.Helper()
	return rendertest.Object(t, `{kind: Any, `+fields+`}`)
}

func TestKeepKubeVirt(t *testing.T) {
	for name, tt := range map[string]struct{ theirs, ours, version, want string }{
		"nothing to keep": {theirs: `developerConfiguration: {featureGates: [A]}`, ours: `developerConfiguration: {featureGates: [B, A]}`},
		"emulation":       {theirs: `developerConfiguration: {useEmulation: true}`, want: `developerConfiguration: {useEmulation: true}`},
		"a binding": {
			theirs: `network: {binding: {a/b: {sidecarImage: x}, l2bridge: {}}}`, ours: `network: {binding: {l2bridge: {}}}`,
			want: `network: {binding: {a/b: {sidecarImage: x}}}`,
		},
		"a gate": {theirs: `developerConfiguration: {featureGates: [PasstBinding]}`, want: `developerConfiguration: {featureGates: {PasstBinding: true}}`},
		"a gate that is on by default": {
			version: "v1.9.0", ours: `developerConfiguration: {disabledFeatureGates: [ImageVolume]}`, want: `developerConfiguration: {featureGates: {ImageVolume: true}}`,
		},
		"a gate that has become a field": {
			theirs: `persistentReservationConfiguration: {enabled: true}`, ours: `developerConfiguration: {featureGates: [PersistentReservation]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			hc, want := parse(t, `spec: {}`), parse(t, `spec: {}`)
			if tt.want != "" {
				want = parse(t, `spec: {overrides: {kubevirt: {configuration: {`+tt.want+`}}}}`)
			}
			in := settings.Input{VirtOperator: settings.VirtOperator{Version: tt.version}}
			reasons := keepKubeVirt(hc, parse(t, `configuration: {`+tt.theirs+`}`).Object, parse(t, `configuration: {`+tt.ours+`}`).Object, in)
			assert.Equal(t, want, hc)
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
