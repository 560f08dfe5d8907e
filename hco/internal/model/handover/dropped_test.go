package handover

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/yaml"

	"keelson.dev/hco/internal/model/render/rendertest"
)

func TestDropped(t *testing.T) {
	var schema spec.Schema
	require.NoError(t, yaml.Unmarshal([]byte(`properties: {replicas: {default: 2}, limits: {default: {cpu: 1}}, ports: {items: {properties: {protocol: {default: TCP}}}}}`), &schema))
	for name, tc := range map[string]struct {
		have, want string
		lost       []string
	}{
		"an addition":                       {`{a: 1}`, `{a: 1, b: 2}`, nil},
		"a removal":                         {`{a: {b: x, c: false}}`, `{}`, []string{"a.b", "a.c"}},
		"a change":                          {`{a: x}`, `{a: z}`, []string{"a"}},
		"another type":                      {`{a: {b: 1}, c: [1]}`, `{a: 1, c: 1}`, []string{"a.b", "c[0]"}},
		"a gate":                            {`{gates: [Sidecar, VSOCK]}`, `{gates: [HostDisk, VSOCK]}`, []string{"gates[Sidecar]"}},
		"a possible secret":                 {`{urls: ["me:pw@proxy"]}`, `{}`, []string{"urls[0]"}},
		"items in any order":                {`{l: [{a: 1}, {a: 2}]}`, `{l: [{a: 2}, {a: 3}, {a: 1}]}`, nil},
		"none, in so many words":            {`{methods: []}`, `{methods: [LiveMigrate]}`, []string{"methods"}},
		"no gates, as in KubeVirt's sample": {`{featureGates: []}`, `{featureGates: [VSOCK]}`, nil},
		"a narrower toleration":             {`{l: [{operator: Exists}]}`, `{l: [{key: gpu, operator: Exists}]}`, []string{"l[0]"}},
		"a narrower term":                   {`{l: [{all: [{key: a}]}]}`, `{l: [{all: [{key: a}, {key: b}]}]}`, []string{"l[0]"}},
		"the same toleration":               {`{l: [{key: a, effect: ""}]}`, `{l: [{key: a, operator: Equal}]}`, nil},
		"a default, spelt out":              {`{ports: [{port: 1}]}`, `{ports: [{port: 1, protocol: TCP}]}`, nil},
		"an addition to a template":         {`{l: [{metadata: {name: a}}]}`, `{l: [{metadata: {name: a}, b: 1}]}`, nil},
		"a switch":                          {`{macvtap: {}, linuxBridge: {}}`, `{linuxBridge: {}}`, []string{"macvtap"}},
		"what Go leaves":                    {`{infra: {}, configuration: {}, gates: [], a: null}`, `{}`, nil},
		"defaults":                          {`{replicas: 2, limits: {cpu: 1}, ports: [{port: 1, protocol: TCP}]}`, `{ports: [{port: 1}]}`, nil},
		"in place of defaults":              {`{replicas: 3, limits: {cpu: 2}}`, `{}`, []string{"limits.cpu", "replicas"}},
		"a default, changed":                {`{replicas: 2}`, `{replicas: 1}`, []string{"replicas"}},
		"other spellings":                   {`{a: 24h, b: 1024Mi, c: 2, d: "0.5"}`, `{a: 24h0m0s, b: 1Gi, c: "2", d: 500m}`, nil},
		"a huge exponent":                   {`{a: "1e999999999"}`, `{a: 1Gi}`, []string{"a"}},
	} {
		specOf := func(text string) any { return rendertest.Object(t, "spec: "+text).Object["spec"] }
		assert.Equal(t, tc.lost, dropped("", specOf(tc.have), specOf(tc.want), &schema), name)
	}
}
