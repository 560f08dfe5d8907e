package plugin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/export"
)

func TestABackupHasNoSilentGap(t *testing.T) {
	hc := plan.Identity(stored.Kind, "ns", "hc")
	hc.Object["spec"] = map[string]any{strings.Repeat("k", 2000): "The YAML library takes no key of this length."}
	p := newPlugin(genericiooptions.NewTestIOStreamsDiscard())
	assert.ErrorContains(t, p.writeBackup(t.TempDir(), export.Backup{HyperConverged: hc}), "HyperConverged ns/hc")
	assert.ErrorContains(t, p.printBackup(export.Backup{HyperConverged: hc}), "HyperConverged ns/hc")
}
