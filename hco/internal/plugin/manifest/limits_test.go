package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFilePastALimitIsRefused(t *testing.T) {
	wide := "kind: ConfigMap\na: &a " + strings.Repeat("x", 100<<10) + "\nb: [" + strings.Repeat("*a, ", 1000) + "]\n"
	deep := "a0: &a0 [x, x, x, x]\n"
	for i := range 12 {
		deep += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for name, tc := range map[string]struct{ text, want string }{
		"size":                       {plain + "# " + strings.Repeat("x", maxBytes), "larger than 8 MiB"},
		"values":                     {plain + "status: [" + strings.Repeat("1,", maxValues) + "]", "more than 500000 keys and values"},
		"aliases of a long text":     {plain + "---\n" + wide, "aliases expand"},
		"aliases of aliases":         {plain + deep, "aliases expand"},
		"an alias that holds itself": {plain + "status: &s [*s]", "aliases expand"},
		"aliases over documents":     {strings.Repeat(strings.Replace(wide, strings.Repeat("*a, ", 950), "", 1)+"---\n", 3) + plain, "aliases expand"},
		"aliases after a mistake":    {`{"a": "\ud83d\ude00"}` + "\n---\n" + wide + "---\n" + plain, "yaml:"},
	} {
		_, err := Read(strings.NewReader(tc.text))
		assert.ErrorContains(t, err, tc.want, name)
		_, err = Objects(strings.NewReader(tc.text))
		assert.ErrorContains(t, err, tc.want, name)
	}
}

func TestWhatIsReportedIsBounded(t *testing.T) {
	f, err := Read(strings.NewReader(plain + strings.Repeat("  infra: {}\n", 500)))
	require.NoError(t, err)
	require.Len(t, f.Warnings, maxReported+1)
	assert.Equal(t, "479 more keys are repeated", f.Warnings[maxReported])

	text := plain
	for i := range 500 {
		text += fmt.Sprintf("  typo%d: 1\n", i)
	}
	_, err = Read(strings.NewReader(text))
	require.ErrorContains(t, err, "and 480 more mistakes")
	assert.Equal(t, maxReported, strings.Count(err.Error(), "\n"))
}
