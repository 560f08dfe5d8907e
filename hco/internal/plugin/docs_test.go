package plugin

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

const repository = "../../.."

// invocation matches a use of the plugin, up to the end of its line, of its code span, or of its part of a pipeline.
var invocation = regexp.MustCompile("(?m)(^|[`|(]|^\\s+|\\$ )\\s*kubectl hco ((?:\\\\\n|[^`|>)#\n])+)")

var word = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)

func newTestRoot() *cobra.Command {
	return newRoot(newPlugin(genericiooptions.NewTestIOStreamsDiscard()))
}

// assertInvocationsParse checks the commands, flags and arguments in a text. Prose may name a command or a flag alone.
func assertInvocationsParse(t *testing.T, text string) {
	t.Helper()
	for _, match := range invocation.FindAllStringSubmatch(text, -1) {
		args := word.FindAllString(strings.ReplaceAll(match[2], "\\\n", " "), -1)
		cmd, rest, err := newTestRoot().Find(args)
		if !assert.NoError(t, err, match[0]) {
			continue
		}
		cmd.InitDefaultHelpFlag()
		err = cmd.ParseFlags(rest)
		if match[1] == "`" && (err == nil || strings.HasPrefix(err.Error(), "flag needs an argument")) {
			continue
		}
		if assert.NoError(t, err, match[0]) {
			assert.NoError(t, cmd.ValidateArgs(cmd.Flags().Args()), match[0])
			assert.NoError(t, cmd.ValidateRequiredFlags(), match[0])
			assert.NoError(t, cmd.ValidateFlagGroups(), match[0])
		}
	}
}

func TestTheDocumentedCommandsParse(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, path := range append(pages, filepath.Join(repository, "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			page, err := os.ReadFile(path)
			require.NoError(t, err)
			assertInvocationsParse(t, string(page))
		})
	}
}

func TestEveryCommandHasExamplesAndIsInTheReference(t *testing.T) {
	reference, err := os.ReadFile(filepath.Join(repository, "docs", "kubectl-hco.md"))
	require.NoError(t, err)
	for _, cmd := range newTestRoot().Commands() {
		t.Run(cmd.Name(), func(t *testing.T) {
			assert.Contains(t, cmd.Example, "kubectl hco "+cmd.Name())
			assertInvocationsParse(t, cmd.Example)
			assert.Regexp(t, "(?m)^\\| [^|]*`"+cmd.Name()+"[` ]", string(reference))
		})
	}
}
