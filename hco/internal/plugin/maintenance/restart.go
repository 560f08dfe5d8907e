package maintenance

import (
	"context"

	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/guests"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/plan"
)

// restart ends a machine's instance in such a way that KubeVirt makes another. That one waits until a node can take it.
func (d displaced) restart(api kubernetes.Interface) []plan.Write {
	switch strategy := d.definition.RunStrategy(); {
	case d.instance.Stopping:
		return nil
	case strategy != machines.Manual && strategy != machines.RerunOnFailure:
		instance := plan.Identity(guests.InstanceKind, d.Namespace, d.Name)
		instance.SetUID(d.UID)
		return []plan.Write{plan.Delete(instance)}
	case d.definition.HasRequests():
		return nil
	}
	// With these strategies, KubeVirt would take a deleted instance for its owner's wish.
	return []plan.Write{{What: "restart VirtualMachine " + d.Key().String(), Send: func(ctx context.Context, _ client.Client) error {
		request := api.Discovery().RESTClient().Put().AbsPath("apis/subresources.kubevirt.io/v1")
		request = request.Namespace(d.Namespace).Resource(guests.DefinitionKind.Plural).Name(d.Name).SubResource("restart")
		return request.SetHeader("Content-Type", "application/json").Body([]byte("{}")).Do(ctx).Error()
	}}}
}
