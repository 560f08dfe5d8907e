package reference

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../../.."

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
	makeCommand = regexp.MustCompile("(?m)(?:^|`)make ((?:[a-z0-9-]+ ?)+)")
	makeTarget  = regexp.MustCompile(`(?m)^([a-z0-9-]+):`)
)

func glob(t *testing.T, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, found, pattern)
		paths = append(paths, found...)
	}
	return paths
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// anchors are those that GitHub gives a page's headings.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, path := range glob(t, "*.md", "docs/*.md") {
		for _, match := range link.FindAllStringSubmatch(read(t, path), -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); assert.NoError(t, err, path) && anchor != "" {
				assert.Contains(t, anchors(read(t, target)), anchor, "%s links to %s", path, match[0])
			}
		}
	}
}

func TestTheReadmeLinksToEveryPage(t *testing.T) {
	readme := read(t, filepath.Join(root, "README.md"))
	for _, path := range glob(t, "docs/*.md") {
		assert.True(t, strings.Contains(readme, "(docs/"+filepath.Base(path)), path)
	}
}

func TestEveryDocumentedMakeTargetExists(t *testing.T) {
	var targets []string
	for _, path := range glob(t, "Makefile", "mk/*.mk") {
		for _, match := range makeTarget.FindAllStringSubmatch(read(t, path), -1) {
			targets = append(targets, match[1])
		}
	}
	for _, path := range glob(t, "*.md", "docs/*.md") {
		for _, match := range makeCommand.FindAllStringSubmatch(read(t, path), -1) {
			assert.Subset(t, targets, strings.Fields(match[1]), path)
		}
	}
}
