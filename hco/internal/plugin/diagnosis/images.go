package diagnosis

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/shared/conditions"
)

// These keep a thousand images from burying the rest.
const (
	maxRetiredShown = 10
	maxFailingShown = 10
)

// RetiredImages are those that wait for their deletion. They have no bearing on health, and so neither has a failure to list them.
type RetiredImages struct {
	Imports []golden.Import
	Err     error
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

// goldenImages groups the images by their state, so that hundreds take a few lines. The first failures each get their own cause.
// Those are notes, since an image has no bearing on the stack's health.
func goldenImages(hc *hcov1.HyperConverged) []Node {
	images := health.AllImages(hc.Status)
	counts := cmp.Or(hc.Status.GoldenImages, health.CountImages(images)) // An earlier release has stored none.
	if counts.Total == 0 || hc.DeletionTimestamp != nil {
		return nil
	}
	var failing, lagging []Node // Of the latter there is one for each reason.
	names := map[string][]string{}
	for _, image := range images {
		switch c := meta.FindStatusCondition(image.Status.Conditions, hcov1.ConditionUpToDate); {
		case c == nil, c.Status == metav1.ConditionTrue && c.Reason != health.ReasonLastPollFailed:
		case image.Status.Next != "" && len(failing) < maxFailingShown:
			failing = append(failing, Node{Name: image.Name, State: c.Reason, Notes: notesOn(image, c.Message)})
		default:
			names[c.Reason] = append(names[c.Reason], image.Name)
			if len(names[c.Reason]) == 1 {
				lagging = append(lagging, Node{State: c.Reason, Notes: notesOn(image, c.Message)})
			}
		}
	}
	for i, group := range lagging {
		lagging[i].Name = conditions.Summarize(names[group.State])
	}
	return []Node{{Name: "golden images", State: fmt.Sprintf("%d of %d up to date", counts.UpToDate, counts.Total), Children: append(lagging, failing...)}}
}

func notesOn(image hcov1.DataImportCronTemplateStatus, message string) []string {
	switch {
	case message == "":
		return nil
	case image.Status.Next == "":
		return []string{message}
	}
	return []string{"cause: " + message, "next:  " + image.Status.Next}
}
