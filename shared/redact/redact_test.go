package redact_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/shared/redact"
)

func TestURL(t *testing.T) {
	for url, want := range map[string]string{
		"":                                   "",
		"docker://registry:5000/os:1":        "docker://registry:5000/os:1",
		"docker://registry/os@sha256:0a1b":   "docker://registry/os@sha256:0a1b",
		"docker://u:pw@registry/os@sha256:0": "docker://xxxxx@registry/os@sha256:0",
		"docker://u:p/w @x@registry/os":      "docker://xxxxx@registry/os",
		"u:pw@registry":                      "xxxxx@registry",
		"https://u:pw@host/disk?sig=secret":  "https://xxxxx@host/disk?xxxxx",
		"https://u:p?w@host/disk":            "https://xxxxx",
		"https://host/disk?sig=sec@ret":      "https://xxxxx",
	} {
		assert.Equal(t, want, redact.URL(url))
		assert.Equal(t, want, redact.URL(want), "a status that is derived from itself must not change")
	}
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		`Invalid value: "docker://u:p/w@registry/os": no`:          `Invalid value: "docker://xxxxx@registry/os": no`,
		`{"cause":"bad \"u:pw@registry/os\"","by":"a@b.c"}`:        `{"cause":"bad \"xxxxx@registry/os\"","by":"a@b.c"}`,
		`{"url":"docker://u:p\u0026w@registry/os"}`:                `{"url":"docker://xxxxx@registry/os"}`,
		`pull docker://registry/os@sha256:0a1b: denied`:            `pull docker://registry/os@sha256:0a1b: denied`,
		`Get "https://h.example/x?token=S3cr3t": EOF`:              `Get "https://h.example/x?xxxxx": EOF`,
		`{"url":"https://h.example?a=1\u0026b=S3cr3t"}`:            `{"url":"https://h.example?xxxxx"}`,
		`bad registry.example/os?pwd=S3cr3t, twice`:                `bad registry.example/os?xxxxx, twice`,
		`proxy admin:S3cr3t@proxy.example:3128 refused`:            `proxy xxxxx@proxy.example:3128 refused`,
		`proxy admin:S3@cr3t@10.0.0.1 refused`:                     `proxy xxxxx@10.0.0.1 refused`,
		`pull registry/os:1@sha256:01ab: denied`:                   `pull registry/os:1@sha256:01ab: denied`,
		`is https://h.example/x down? Ask oidc:ada@example.com: 1`: `is https://h.example/x down? Ask oidc:ada@example.com: 1`,
		`User "oidc:ada@example.com" cannot get`:                   `User "oidc:ada@example.com" cannot get`,
	} {
		var written strings.Builder
		n, err := redact.Lines(&written).Write([]byte(text))
		assert.NoError(t, err)
		assert.Len(t, text, n)
		assert.Equal(t, want, written.String())
	}
}
