package gitops

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/hco/internal/model/render/rendertest"
)

func TestHowToRelease(t *testing.T) {
	for metadata, want := range map[string]string{
		`{}`: "^$",
		`{labels: {kustomize.toolkit.fluxcd.io/name: a}}`:                                                             "in Git.*prune: disabled",
		`{labels: {kustomize.toolkit.fluxcd.io/name: a}, annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}`: "^remove its file",
		`{labels: {helm.toolkit.fluxcd.io/name: a}}`:                                                                  "in the chart.*resource-policy: keep",
		`{annotations: {meta.helm.sh/release-name: a}}`:                                                               "in the chart.*resource-policy: keep",
		`{annotations: {argocd.argoproj.io/tracking-id: a, argocd.argoproj.io/sync-options: Replace=true}}`:           "in Git.*Prune=false",
	} {
		assert.Regexp(t, want, HowToRelease(rendertest.Object(t, `{kind: CDI, metadata: `+metadata+`}`)).Next, metadata)
	}
}
