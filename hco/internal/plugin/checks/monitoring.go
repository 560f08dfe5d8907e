package checks

import (
	"cmp"
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/shared/kube"
)

// monitors is what there is of KubeVirt's monitoring.
type monitors struct {
	// possible means that the Prometheus operator's kinds are served.
	possible bool
	// made holds those of KubeVirt's ServiceMonitor and PrometheusRule that exist.
	made          []*metav1.PartialObjectMetadata
	accountExists bool
	// likely is an account that looks like a Prometheus's. It is looked for only if KubeVirt's does not exist.
	likely types.NamespacedName
}

func (seen Observation) monitorAccount() types.NamespacedName {
	spec := seen.rendered.value.kubeVirt
	return kubevirt.MonitorAccount(spec.MonitorNamespace, spec.MonitorAccount)
}

func (seen Observation) observeMonitors(ctx context.Context, o *observer) (m monitors, _ error) {
	definition, err := kube.Definition(ctx, o, monitoring.MonitorKind)
	if definition == nil || seen.onOpenShift {
		return m, err
	}
	m.possible = true
	if kubeVirt := seen.input.Existing[component.KubeVirtKind]; kubeVirt != nil {
		for _, kind := range monitoring.SelectedKinds {
			obj, err := kube.GetMetadata(ctx, o, kind, monitoring.KubeVirtsKey(kind, kubeVirt))
			if err != nil {
				return m, err
			}
			if obj != nil {
				m.made = append(m.made, obj)
			}
		}
	}
	account, err := kube.GetMetadata(ctx, o, kube.ServiceAccount, seen.monitorAccount())
	m.accountExists = account != nil
	if m.accountExists || err != nil {
		return m, err
	}
	m.likely, err = likelyAccount(ctx, o)
	return m, err
}

// likelyAccount goes by the names that the charts of Prometheus give. It is zero if there is none.
func likelyAccount(ctx context.Context, o *observer) (types.NamespacedName, error) {
	for account, err := range kube.Each(ctx, o, kube.ServiceAccount) {
		if err != nil {
			return types.NamespacedName{}, err
		}
		if strings.HasSuffix(account.Name, "prometheus") || account.Name == "prometheus-k8s" {
			return client.ObjectKeyFromObject(account), nil
		}
	}
	return types.NamespacedName{}, nil
}

func checkMonitoring(seen Observation) []Result {
	m, account := seen.monitors.value, seen.monitorAccount()
	if seen.rendered.err != nil || !seen.expectsKubeVirt() {
		return nil
	}
	const none = "virtual machines will have no metrics or alerts: KubeVirt makes its ServiceMonitor and rules only if the ServiceAccount %s exists when it deploys"
	name := func(account types.NamespacedName) string {
		return seen.overrideFix(kubevirt.OverrideField, fields{"monitorNamespace": account.Namespace, "monitorAccount": account.Name})
	}
	switch {
	case seen.monitors.err != nil:
		return []Result{unread("KubeVirt's ServiceMonitor, or Prometheus's ServiceAccount", seen.monitors.err)}
	case !m.possible:
		return nil
	case !m.accountExists:
		likely := cmp.Or(m.likely, types.NamespacedName{Namespace: "NAMESPACE", Name: "ACCOUNT"})
		return []Result{result(Warning, none, account).withFix("%s", name(likely))}
	case len(m.made) == 0 && seen.kubeVirtIsDeployed():
		return []Result{result(Warning, none, account).withFix("%s", name(account))}
	}
	return orPassed(seen.checkSelected(), "KubeVirt's metrics and alerts are for the Prometheus that runs as %s", account)
}

func (seen Observation) kubeVirtIsDeployed() bool {
	kubeVirt := component.Named(component.KubeVirtKind)
	return kubeVirt.Report(seen.input.ExistingOrEmpty(kubeVirt.Kind)).Version != ""
}

// checkSelected finds the labels that HCO could not add, or was told not to.
func (seen Observation) checkSelected() (results []Result) {
	prometheus, isKnown := kubevirt.Prometheus(seen.input)
	if !isKnown {
		return []Result{result(Unknown, "no Prometheus resource looks in every namespace, so see that yours selects the ServiceMonitor and PrometheusRule %s", kubevirt.MonitorName)}
	}
	for _, obj := range seen.monitors.value.made {
		wanted := labels.Set(prometheus.Labels[obj.Kind])
		if !wanted.AsSelector().Matches(labels.Set(obj.Labels)) {
			results = append(results, result(Warning, "Prometheus does not select %s", kube.Name(obj.Kind, obj)).
				withFix("kubectl label --overwrite %s %s -n %s %s", strings.ToLower(obj.Kind), obj.Name, obj.Namespace, strings.ReplaceAll(wanted.String(), ",", " ")))
		}
	}
	return results
}
