package takeover

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/plan"
)

func TestOnlyAFieldThatWouldBeErasedIsRefused(t *testing.T) {
	hc := plan.Identity(stored.Kind, "ns", "kubevirt-hyperconverged")
	hc.Object["status"] = map[string]any{"novel": true}
	hc.Object["spec"] = map[string]any{"evictionStrategy": "Invalid"}
	assert.NoError(t, checkFields(hc))

	hc.Object["spec"] = map[string]any{"novel": true, "infra": map[string]any{"other": true}}
	assert.ErrorContains(t, checkFields(hc), "has no spec.infra.other, spec.novel, which would be lost")
	assert.Contains(t, hc.Object["spec"], "novel")
}
