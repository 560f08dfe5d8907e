// Package neighbours reads the software of other people that the defaults are fitted to. The operator and the plugin both go by it.
package neighbours

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/kube"
)

// Reader finds nothing on OpenShift, for which the peers' own defaults were made.
type Reader openshift.Reader

// ReadPrometheus adds the Prometheuses to an input that holds the existing components. After an error it has added none.
func (r Reader) ReadPrometheus(ctx context.Context, trust Trust, in *settings.Input) error {
	if r.Serves(openshift.ClusterVersion) || !r.Serves(monitoring.MonitorKind) || !r.Serves(monitoring.PrometheusKind) {
		return nil
	}
	resources := monitoring.PrometheusKind.EmptyList()
	if err := r.Client.List(ctx, resources); err != nil && !kube.IsAbsent(err) {
		return fmt.Errorf("list the Prometheuses: %w", err)
	}
	if kubeVirt := in.Existing[kubevirt.Kind]; kubeVirt != nil {
		monitor, err := kube.GetMetadata(ctx, r.Client, monitoring.MonitorKind, monitoring.KubeVirtsKey(monitoring.MonitorKind, kubeVirt))
		if err != nil {
			return err
		}
		in.Neighbours.KubeVirtHasMonitor = monitor != nil
	}
	trusted, err := trust.filter(ctx, monitoring.Prometheuses(resources.Items), *in)
	in.Neighbours.Prometheuses = trusted
	return err
}

// ReadMultus adds to the input whether the cluster has a Multus of its own.
func (r Reader) ReadMultus(ctx context.Context, in *settings.Input) error {
	if r.Serves(openshift.ClusterVersion) {
		return nil
	}
	definition, err := kube.GetMetadata(ctx, r.Client, kube.CRD, client.ObjectKey{Name: networkaddons.NetworkKind.CRDName()})
	in.Neighbours.HasMultus = definition != nil && !networkaddons.IsOwn(definition)
	return err
}
