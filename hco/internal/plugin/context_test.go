package plugin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/yaml"
)

func written(flags, format, text string) string {
	var out strings.Builder
	fmt.Fprint(contextWriter{Writer: &out, Flags: flags, Format: format}, text)
	return out.String()
}

func TestEachCommandGetsTheFlags(t *testing.T) {
	for text, want := range map[string]string{
		"run 'kubectl hco takeover --dry-run'":          "run 'kubectl hco takeover --context=a --dry-run'",
		"kubectl -n ns annotate hco x; kubectl get pod": "kubectl -n ns annotate --context=a hco x; kubectl get --context=a pod",
		"as kubectl would, by kubectl-hco":              "as kubectl would, by kubectl-hco",
	} {
		assert.Equal(t, want, written("--context=a", "", text))
	}
}

func TestAnOddContextBreaksNoDocument(t *testing.T) {
	flags := genericclioptions.NewConfigFlags(false)
	assert.Empty(t, contextFlags(flags))
	*flags.Context = `it's "$1": #a`
	for format, text := range map[string]string{"json": `{"next": "kubectl hco wait"}`, "yaml": "---\nnext: kubectl hco wait\n"} {
		var document struct{ Next string }
		require.NoError(t, yaml.Unmarshal([]byte(written(contextFlags(flags), format, text)), &document))
		assert.Equal(t, `kubectl hco wait --context='it'\''s "$1": #a'`, document.Next, format)
	}
}
