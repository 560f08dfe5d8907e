package guests

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/finding"
)

const (
	// enough machines settle the question. The search ends there, so that it is quick and small however many there are.
	enough = 50
	// pageSize leaves room for some that have ended.
	pageSize = 2 * enough
)

// Objection returns why an edit of KubeVirt must not be carried out, or nothing. It reads only the machines of the nodes that are left out.
func Objection(ctx context.Context, live client.Reader, hc *hcov1.HyperConverged, edit machines.Edit, nodes []corev1.Node) (finding.Finding, error) {
	fleet := machines.Fleet{Nodes: machines.NodesOf(nodes, nil)}
	abandoned := slices.DeleteFunc(sets.List(edit.Abandons(fleet.Nodes)), func(node string) bool { return machines.MayStrand(hc, node) })
	for m, err := range onNodes(ctx, live, pageSize, abandoned...) {
		if err != nil {
			return finding.Finding{}, err
		}
		if m.IsPlaced() {
			fleet.Machines = append(fleet.Machines, m)
		}
		if len(fleet.Machines) == enough {
			break
		}
	}
	return machines.Objection(hc, machines.Predict(fleet, edit.Among(fleet.Nodes)), len(fleet.Machines) < enough), nil
}
