package plugin

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestClusterTextStaysText(t *testing.T) {
	c := harness.New(t)
	install(t, c)
	// A control of the C1 set, and a change of direction.
	const hostile = `planted\u009b31m\u202e`
	annotate := func(key, value string) {
		patch := fmt.Sprintf(`{"metadata": {"annotations": {%q: "%s"}}}`, key, value)
		assert.NoError(t, c.Client.Patch(t.Context(), the.HyperConverged(), client.RawPatch(types.MergePatchType, []byte(patch))))
	}
	annotate("example.com/note", hostile)
	annotate(hcov1.AnnotationPausePrefix+"ssp", time.Now().Add(time.Hour).UTC().Format(time.RFC3339)+" "+hostile)
	annotate(hcov1.AnnotationAllowUpgrade, "true")
	annotate(hcov1.AnnotationOnDeletionTimeout, hcov1.OnDeletionTimeoutOrphan)
	c.Poll("the pause to be reported", func() bool { return strings.Contains(c.Plugin("", "status").Stdout, "planted") })
	file := hyperConvergedWith(`{scratchSpaceStorageClass: "` + hostile + `"}`)

	commands := [][]string{{"render", "-f", "-"}, {"convert", "-f", "-"}, {"install", "--dry-run", "-f", "-"}, {"wait", "--timeout=1s"}}
	for _, command := range [][]string{{"status"}, {"export"}, {"events"}, {"version"}, {"check", "-f", "-"}, {"diff", "-f", "-"}} {
		for _, format := range []string{"", "json", "yaml"} {
			commands = append(commands, slices.Concat(command, []string{"--output=" + format}))
		}
	}
	for _, command := range commands {
		output := c.Plugin(file, command...)
		isActive := func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }
		assert.False(t, strings.ContainsFunc(output.Stdout+output.Stderr, isActive), "%v prints %+q", command, output.Stdout+output.Stderr)
		if slices.Contains([]string{"status", "export", "render", "convert", "diff"}, command[0]) {
			assert.Contains(t, output.Stdout, "planted", "%v: %s", command, output.Stderr)
		}
	}

	t.Log("an export repeats no order that was given for one occasion")
	assert.NotRegexp(t, "allow-upgrade|on-deletion-timeout", c.Plugin("", "export").Stdout)
}
