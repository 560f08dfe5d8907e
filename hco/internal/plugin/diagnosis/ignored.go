package diagnosis

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/health"
)

// maxStrays keeps the tree short, since any tenant with the right may create a HyperConverged.
const maxStrays = 5

// observeStrays finds the HyperConvergeds that users have put into other namespaces, where no operator serves them.
func (seen *Observation) observeStrays(ctx context.Context, c client.Reader) error {
	_, ignored, err := cluster.HyperConvergedNamespaces(ctx, c)
	if apierrors.IsForbidden(err) || stored.ConversionFailed(err) {
		return nil
	}
	strays := slices.DeleteFunc(ignored, func(namespace string) bool { return namespace == seen.Namespace })
	seen.Strays = strays[:min(len(strays), maxStrays)]
	return err
}

// describeElsewhere is for a namespace other than the operators'. Nothing there needs waiting for or starting.
func (n *Node) describeElsewhere(seen Observation) {
	if seen.HyperConverged == nil {
		n.Problems = []Problem{{"there is no HyperConverged in this namespace, and the operators are in " + seen.Elsewhere, "leave -n out"}}
		return
	}
	n.State, n.Problems = "Ignored", []Problem{misplaced(seen.Namespace, seen.Elsewhere)}
}

// describeMissing takes a stray for the HyperConverged that the user meant to be served.
func (n *Node) describeMissing(seen Observation) {
	n.Children = []Node{seen.operator(cluster.HCO)}
	if seen.Saved != nil {
		cause := fmt.Sprintf("there is no HyperConverged in this namespace, but the settings of the last one are saved as revision %d", seen.Saved.Number)
		n.Problems = []Problem{{cause, "make it again, with those settings: kubectl hco rollback"}}
		n.noteStrays(seen)
		return
	}
	for _, namespace := range seen.Strays {
		n.Problems = append(n.Problems, misplaced(namespace, seen.Namespace))
	}
	if len(n.Problems) == 0 {
		n.Problems = []Problem{{"there is no HyperConverged in this namespace", "create one, as 'kubectl hco install' does"}}
	}
}

// noteStrays finds no fault, or a tenant could make the stack look unhealthy.
func (n *Node) noteStrays(seen Observation) {
	for _, namespace := range seen.Strays {
		n.Notes = append(n.Notes, health.MisplacedWarning(namespace, seen.Namespace))
	}
}

func misplaced(namespace, served string) Problem {
	why := health.Misplaced(namespace, served)
	return Problem{why.Message, why.Next}
}
