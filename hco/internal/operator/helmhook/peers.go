package helmhook

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/peers"
)

// peer is an operator that the release has installed. Helm is told to keep its objects, since it would not look at what they serve.
type peer struct {
	serves  kube.Kind
	objects plan.Inventory
}

// peerList is a flag.Value that takes one peer each time.
type peerList []peer

func (l *peerList) String() string { return "" }

func (l *peerList) Set(text string) error {
	var given struct {
		Kind    string                   `json:"kind"`
		Objects []corev1.ObjectReference `json:"objects"`
	}
	if err := json.Unmarshal([]byte(text), &given); err != nil {
		return err
	}
	i := slices.IndexFunc(component.All, func(c component.Component) bool { return c.Kind == given.Kind })
	if i < 0 {
		return fmt.Errorf("there is no component %q", given.Kind)
	}
	p := peer{serves: component.All[i].APIKind()}
	for _, ref := range given.Objects {
		p.objects = append(p.objects, plan.Identity(kube.KindOf(ref.GroupVersionKind()), ref.Namespace, ref.Name))
	}
	*l = append(*l, p)
	return nil
}

func (l peerList) query() (q cluster.Query) {
	for _, p := range l {
		q.Parts = append(q.Parts, p.objects.Read(), cluster.ReadAll(p.serves))
	}
	return q
}

func (l peerList) plan(s cluster.Snapshot) (steps []plan.Step) {
	for _, p := range l {
		steps = append(steps, p.removal(s))
	}
	return steps
}

// removal leaves a peer that has a resource, whoever's that is. It stops the operator before it takes its rights.
func (p peer) removal(s cluster.Snapshot) plan.Step {
	what := "Remove the operator of " + p.serves.Kind
	if len(plan.Inventory(s.Objects).OfKind(p.serves)) > 0 {
		return plan.Step{What: what}
	}
	live := p.objects.In(s).Where(func(obj *unstructured.Unstructured) bool { return obj.GetLabels()[peers.ChartLabel] != "" })
	operators := live.OfKind(kube.Deployment)
	return plan.FirstUnfinished(what, plan.Deletion(what, operators), plan.Deletion(what, live.Except(operators.Has)))
}
