package diagnosis

import (
	"k8s.io/apimachinery/pkg/api/meta"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/health"
)

// describePause shows the condition Paused. The lines of the components say what each pause holds back.
func (n *Node) describePause(hc *hcov1.HyperConverged) {
	switch c := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionPaused); {
	case c == nil:
	case c.Reason == health.ReasonInvalidPause:
		n.Problems = append(n.Problems, Problem{c.Message, "correct that annotation, or remove it"})
	default:
		n.Notes = append(n.Notes, c.Message)
	}
}
