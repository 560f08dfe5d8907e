package redact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestText(t *testing.T) {
	r := new(Vocabulary).Redactor()
	for text, want := range map[string]string{
		"pull docker://me:swordfish@registry.example/disk failed":    "pull docker://REDACTED@registry.example/disk failed",
		"pull https://me:sw@rd/fish@host.example/disk.img: timeout":  "pull https://REDACTED@host.example/disk.img: timeout",
		"dial proxy me:swordfish@proxy.example:3128":                 "dial proxy REDACTED@proxy.example:3128",
		"proxy=me:swordfish@proxy.example:3128":                      "proxy=REDACTED@proxy.example:3128",
		`GET "https://s3.example/swordfish/disk.img?pwd=swordfish":`: `GET "https://s3.example/REDACTED/disk.img?REDACTED":`,
		"Authorization: Bearer swordfish":                            "Authorization: Bearer REDACTED",
		"--login=swordfish --v=2 rootpw='sword fish' quiet":          "--login=REDACTED --v=2 rootpw='REDACTED' quiet",
		`{"any":"sword\"fish","level":"info","all":["swordfish"]}`:   `{"any":"REDACTED","level":"info","all":[REDACTED]}`,
		`{"msg":"refused {\"userData\":\"a\\\"swordfish\"} twice"}`:  `{"msg":"refused {\"userData\":\"REDACTED\"} twice"}`,
		"rejected hunter2, ghp_16C7e42F292c and sword!fish":          "rejected REDACTED, REDACTED and REDACTED",
		"sent eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.dBjftJeZ4CVP": "sent REDACTED.REDACTED.REDACTED",
		"with 8d3f1c2e-5b6a-4c7d-9e8f-0a1b2c3d4e5f":                  "with REDACTED",
	} {
		assert.Equal(t, want, r.Text(text))
	}
	for _, text := range []string{
		"docker://quay.io/containerdisks/fedora@sha256:" + strings.Repeat("0a", 32),
		`secret "login" not found`, "the token has expired", "x509: certificate signed by unknown authority",
		`Post "https://hco-operator-webhook.kubevirt-hyperconverged.svc:443/validate-hyperconverged": dial tcp 10.96.0.1:443: connection refused`,
		`2030-01-02T03:04:05.678Z {"level":"error","msg":"Reconciler error","controller":"ssp","error":"PVC fedora-0a1b2c3d4e5f needs 30Gi"}`,
		`{"msg":"Updated","object":"Role kubevirt-os-images/view","fields":["rules","metadata.labels"],"setBy":["kubectl-edit"]}`,
		"E0102 03:04:05.678 reflector.go:158] pod virt-api-7d9f8b6c5d-x2x4z of cdi.kubevirt.io/v1beta1 is in CrashLoopBackOff for 5m30s",
		"next: kubectl annotate hco kubevirt-hyperconverged hco.kubevirt.io/abandon-uninstall=true", `\x1b[2Jspelt\nout`,
	} {
		assert.Equal(t, text, r.Text(text))
	}
}

func TestObject(t *testing.T) {
	// Each planted value is a plain word, which no pattern could tell from any other.
	var content map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(`
metadata:
  name: kept1
  labels: {app.kubernetes.io/part-of: kept2, api-key: planteda, disk: kept3}
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"url": "https://me:plantedb@old.example"}}'
    example.com/name: plantedc
    api-key: plantedd
    cdi.kubevirt.io/storage.clone.token: plantede
    kubevirt.kubevirt.io/jsonpatch: >-
      [{"op": "add", "path": "/spec/kept4/login", "value": "plantedf"}, {"op": "add", "path": "/spec/featureGates/-", "value": "kept5"},
       {"op": "add", "path": "/spec/patches", "value": [{"patch": "{\"env\": [{\"name\": \"kept6\", \"value\": \"plantedg\"}]}"}]}]
    ssp.kubevirt.io/jsonpatch: not JSON, with plantedh
spec:
  nodeSelector: {disk: kept3}
  tolerations: [{key: kept7, operator: Equal, value: kept8}]
  importProxy: {HTTPProxy: "me:plantedi@kept9:3128", HTTPSProxy: "http://me:a/plantedj@kept10", noProxy: ".kept11,10.0.0.0/8"}
  source: {http: {url: "https://kept12/plantedk/kept13.img?jwt=plantedl", extraHeaders: ["X-Auth: plantedm"], secretRef: kept14}}
  kernelBoot: {kernelArgs: console=ttyS0 rootpw=plantedn}
  neverSeenBefore: {at: [plantedo]}
  volumes: [{cloudInitNoCloud: {userData: "pin: plantedp", userDataSecretRef: {name: kept15}}}]
  containers:
  - image: registry.example/kept16:v1.2.3
    args: [--kubevirt-namespace=kept17, --login=plantedq, --key, plantedr, -pplanteds]
    env: [{name: TLS_KEY, value: plantedt}, {name: https_proxy, value: "me:plantedu@kept18"}, {name: SSP_VERSION, value: kept19}]
status:
  conditions: [{reason: kept20, message: "kept1 has failed with plantedb, plantedd, plantedf, plantedl, plantedm, plantedn and plantedp"}]
`), &content))
	var vocabulary Vocabulary
	vocabulary.Learn(content)
	vocabulary.Redactor().Object(content)
	text, err := yaml.Marshal(content)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "planted")
	for i := 1; i <= 20; i++ {
		assert.Regexp(t, fmt.Sprintf(`kept%d\b`, i), string(text))
	}
	assert.Contains(t, string(text), "kept1 has failed with REDACTED")
	assert.Equal(t, 2, strings.Count(string(text), "disk: kept3"), "a label that is selected by is no secret")
}

func TestALikelyKeyIsNotEnough(t *testing.T) {
	for text, want := range map[string]string{
		`{patch: '[{"op":"add","path":"/spec/passwordHash","value":"planted"}]'}`: `{patch: '[{"op":"add","path":"/spec/passwordHash","value":"REDACTED"}]'}`,
		`{passwordDigest: planted, identity: planted, holderIdentity: pod}`:       `{passwordDigest: REDACTED, identity: REDACTED, holderIdentity: pod}`,
		`{basic-auth-account: "admin:planted", serviceAccount: sa}`:               `{basic-auth-account: REDACTED, serviceAccount: sa}`,
		`{annotations: {backup.kubevirt.io/root: planted}}`:                       `{annotations: {backup.kubevirt.io/root: REDACTED}}`,
		`{labels: {pod-template-hash: 7d9f8b6c5d}}`:                               `{labels: {pod-template-hash: 7d9f8b6c5d}}`,
		`{password: 84629175, pins: [4711], message: tried 84629175}`:             `{password: REDACTED, pins: [REDACTED], message: tried REDACTED}`,
		`{port: 8443, runAsUser: 1001, expirationSeconds: 3607, any: 150}`:        `{port: 8443, runAsUser: 1001, expirationSeconds: 3607, any: 150}`,
		`{env: [{name: SLACK_ENDPOINT, value: hooks.example/t0/planted}]}`:        `{env: [{name: SLACK_ENDPOINT, value: hooks.example/REDACTED}]}`,
		`{env: [{name: API_IMAGE, value: "quay.example/virt/api:v1"}]}`:           `{env: [{name: API_IMAGE, value: "quay.example/virt/api:v1"}]}`,
	} {
		var content, wanted map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(text), &content))
		require.NoError(t, yaml.Unmarshal([]byte(want), &wanted))
		var vocabulary Vocabulary
		vocabulary.Learn(content)
		vocabulary.Redactor().Object(content)
		assert.Equal(t, wanted, content)
	}
}
