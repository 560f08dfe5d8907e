package redact

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"pull docker://me:s3cr3t@registry.example/disk failed":    "pull docker://REDACTED@registry.example/disk failed",
		"pull https://me:s3@cr3t@registry.example/disk":           "pull https://REDACTED@registry.example/disk",
		`GET "https://s3.example/disk?X-Amz-Signature=s3cr3t": 4`: `GET "https://s3.example/disk?REDACTED": 4`,
		"Authorization: Bearer s3cr3t.s3cr3t":                     "Authorization: Bearer REDACTED",
		"Authorization: Basic czNjcjN0czNjcjN0":                   "Authorization: Basic REDACTED",
		"--password=s3cr3t --v=2":                                 "--password=REDACTED --v=2",
		`{"token":"s3cr3t","level":"info"}`:                       `{"token":"REDACTED","level":"info"}`,
		`refused {\"userData\":\"#cloud-config\\nkey: s3cr3t\"}`:  `refused {\"userData\":\"REDACTED`,
		"-----BEGIN EC PRIVATE KEY-----\ns3cr3t":                  "-----BEGIN EC PRIVATE KEY-----REDACTED",
		"12:00:00Z " + strings.Repeat("s3c/", 16):                 "12:00:00Z REDACTED",
	} {
		assert.Equal(t, want, Text(text))
	}
	for _, text := range []string{
		"docker://quay.io/containerdisks/fedora@sha256:abc", "https://hco-operator-webhook.svc:443/validate?timeout=5s",
		`secret "login" not found`, "the token has expired", "basic configuration",
	} {
		assert.Equal(t, text, Text(text))
	}
}

func TestObject(t *testing.T) {
	var content map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(`
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: s3cr3t
    some.example/tool: '{"apiVersion":"v1","metadata":{},"data":"s3cr3t"}'
    cdi.kubevirt.io/storage.clone.token: s3cr3t
    kubevirt.io/ignitiondata: s3cr3t
    kubevirt.kubevirt.io/jsonpatch: '[{"op": "add", "path": "/spec/kept-1"}]'
spec:
  source: {http: {url: "https://me:s3cr3t@kept-2.example", extraHeaders: ["X-Auth: s3cr3t"], secretExtraHeaders: []}}
  volumes:
  - cloudInitNoCloud: {userData: s3cr3t, networkDataBase64: s3cr3t, userDataSecretRef: {name: kept-3}}
  containers:
  - env: [{name: TLS_KEY, value: s3cr3t}, {name: HTTP_PROXY, value: "http://me:s3cr3t@kept-4"}, {name: SSP_VERSION, value: kept-5},
          {name: FROM, valueFrom: {secretKeyRef: {name: kept-6}}}]
`), &content))
	Object(content)
	text, err := yaml.Marshal(content)
	require.NoError(t, err)
	assert.NotContains(t, string(text), "s3cr3t")
	for _, kept := range []string{"kept-1", "kept-2", "kept-3", "kept-4", "kept-5", "kept-6"} {
		assert.Contains(t, string(text), kept)
	}
}
