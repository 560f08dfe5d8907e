package diagnosis

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/plugin/golden"
)

// maxRetiredShown keeps a thousand retired images from burying the rest.
const maxRetiredShown = 10

// RetiredImages are those that wait for their deletion. They have no bearing on health, and so neither has a failure to list them.
type RetiredImages struct {
	Imports []golden.Import
	Err     error
}

func observeRetired(ctx context.Context, c client.Reader, namespace string) (seen RetiredImages) {
	seen.Imports, seen.Err = golden.FindRetired(ctx, c, namespace)
	return seen
}

// nodes names first those that go first.
func (r RetiredImages) nodes() []Node {
	n := Node{Name: "retired images", State: fmt.Sprint(len(r.Imports))}
	switch {
	case r.Err != nil:
		n.State, n.Notes = "Unknown", []string{r.Err.Error()}
		return []Node{n}
	case len(r.Imports) == 0:
		return nil
	}
	n.Notes = []string{"each is back in use as soon as its template is; to delete them now: kubectl hco prune"}
	soonest := slices.SortedStableFunc(slices.Values(r.Imports), func(a, b golden.Import) int { return a.DeleteAfter.Compare(b.DeleteAfter) })
	for _, each := range soonest[:min(len(soonest), maxRetiredShown)] {
		n.Children = append(n.Children, Node{Name: each.Key(), State: each.Size + ", " + each.Fate()})
	}
	if more := len(soonest) - maxRetiredShown; more > 0 {
		n.Notes = append(n.Notes, fmt.Sprintf("%d more are listed by: kubectl hco prune --dry-run", more))
	}
	return []Node{n}
}
