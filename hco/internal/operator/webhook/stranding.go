package webhook

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/guests"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/admission"
)

// refuseStranding refuses an update that takes virt-handler from under running machines. It goes by what is rendered, so a patch counts too.
func refuseStranding(ctx context.Context, live client.Reader, nodes nodes.Watch, old, updated *unstructured.Unstructured) error {
	kubeVirt, hc := component.Named(component.KubeVirtKind), stored.Decode(updated)
	var rendered []*unstructured.Unstructured
	for _, each := range []stored.HyperConverged{stored.Decode(old), hc} {
		in, err := inputOf(ctx, nodes, each)
		if err != nil {
			return err
		}
		wanted, _ := kubeVirt.Render(in) // What cannot be rendered is never written.
		rendered = append(rendered, wanted)
	}
	before, after := rendered[0], rendered[1]
	if after == nil || before != nil && !machines.EditOf(before, after).MovesHandler() {
		return nil
	}

	found, err := installed.Find(ctx, live, kubeVirt, hc.HyperConverged, "")
	if found.Ours == nil {
		return err
	}
	all, err := nodes.List(ctx)
	if err != nil {
		return err
	}
	objection, err := guests.Objection(ctx, live, hc.HyperConverged, machines.EditOf(found.Ours, after), all)
	if objection.Found() {
		return admission.Refusal(objection.Message + "; " + objection.Next)
	}
	return err
}
