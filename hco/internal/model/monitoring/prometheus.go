package monitoring

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=prometheuses,verbs=list;watch
// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=servicemonitors;prometheusrules,resourceNames=prometheus-kubevirt-rules,verbs=get;patch
// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=servicemonitors,resourceNames=service-monitor-cdi,verbs=get;patch
// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=prometheusrules,resourceNames=prometheus-cdi-rules,verbs=get;patch

var (
	// PrometheusKind says which account a Prometheus runs as, and what it selects.
	PrometheusKind = kube.NewKind(prometheusV1, "Prometheus")

	// SelectedKinds are those that it picks by their labels.
	SelectedKinds = []kube.Kind{MonitorKind, ruleKind}

	// PeerObjects have no setting for their labels, and their operators keep those that others add.
	PeerObjects = []PeerObject{
		{MonitorKind, kubevirt.MonitorName, kubevirt.Kind, "virt-operator"},
		{ruleKind, kubevirt.MonitorName, kubevirt.Kind, "virt-operator"},
		{MonitorKind, "service-monitor-cdi", "CDI", "cdi-operator"},
		{ruleKind, "prometheus-cdi-rules", "CDI", "cdi-operator"},
	}
)

// PeerObject is one that a component's operator makes for Prometheus, in a namespace of its own choice.
type PeerObject struct {
	Kind                      kube.Kind
	Name, Component, Operator string
}

// Label makes the cluster's Prometheus select an object of that name, if it is the operator's.
func (o PeerObject) Label(obj metav1.Object, in settings.Input) {
	if present := obj.GetLabels(); present[ownership.ManagedByLabel] == o.Operator {
		obj.SetLabels(labels.Merge(present, SelectingLabels(in, o.Kind, present)))
	}
}

// prometheusSpec has nil for a selector that selects nothing, or only the Prometheus's own namespace.
type prometheusSpec struct {
	Account    string                `json:"serviceAccountName"`
	Namespaces *metav1.LabelSelector `json:"serviceMonitorNamespaceSelector"`
	Monitors   *metav1.LabelSelector `json:"serviceMonitorSelector"`
	Rules      *metav1.LabelSelector `json:"ruleSelector"`
}

func (s prometheusSpec) servesTheCluster() bool {
	everywhere := s.Namespaces != nil && len(s.Namespaces.MatchLabels)+len(s.Namespaces.MatchExpressions) == 0
	return everywhere && s.Monitors != nil && s.Account != ""
}

// Prometheuses returns those of the resources that look in every namespace, the oldest first. Any other may be one team's.
func Prometheuses(resources []unstructured.Unstructured) (all []settings.Prometheus) {
	for _, resource := range resources {
		var content struct {
			Spec prometheusSpec `json:"spec"`
		}
		if decode.Into(resource.Object, &content) != nil || !content.Spec.servesTheCluster() || kube.Deleting(&resource) {
			continue
		}
		all = append(all, settings.Prometheus{
			UID:     resource.GetUID(),
			Account: types.NamespacedName{Namespace: resource.GetNamespace(), Name: content.Spec.Account},
			Created: resource.GetCreationTimestamp().Time,
			Labels:  map[string]map[string]string{MonitorKind.Kind: labelsFor(content.Spec.Monitors), ruleKind.Kind: labelsFor(content.Spec.Rules)},
		})
	}
	slices.SortFunc(all, func(a, b settings.Prometheus) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Account.String(), b.Account.String()))
	})
	return all
}

// labelsFor returns labels that meet all that a selector asks to be there. There are none if it cannot be parsed.
func labelsFor(selector *metav1.LabelSelector) map[string]string {
	if _, err := metav1.LabelSelectorAsSelector(selector); err != nil || selector == nil {
		return nil
	}
	wanted := labels.Set{}
	for _, requirement := range selector.MatchExpressions {
		switch requirement.Operator {
		case metav1.LabelSelectorOpIn:
			wanted[requirement.Key] = requirement.Values[0]
		case metav1.LabelSelectorOpExists:
			wanted[requirement.Key] = "true"
		default:
		}
	}
	return labels.Merge(wanted, selector.MatchLabels)
}

// SelectingLabels returns those by which the cluster's Prometheus picks an object of the kind.
// It leaves out any that the object has with another value, since someone else wants it so.
func SelectingLabels(in settings.Input, kind kube.Kind, present map[string]string) map[string]string {
	prometheus, _ := kubevirt.Prometheus(in)
	wanted := map[string]string{}
	for key, value := range prometheus.Labels[kind.Kind] {
		if other, isSet := present[key]; !isSet || other == value {
			wanted[key] = value
		}
	}
	return wanted
}

// selectable adds those labels to an object of our own.
func selectable(kind kube.Kind, render func(settings.Input) apply.Intent) derivation {
	return func(in settings.Input, seen component.Surroundings) (apply.Intent, time.Duration, error) {
		intent := render(in)
		intent.Object.SetLabels(labels.Merge(SelectingLabels(in, kind, seen.Stored.GetLabels()), intent.Object.GetLabels()))
		return intent, 0, nil
	}
}

type derivation = func(settings.Input, component.Surroundings) (apply.Intent, time.Duration, error)

// KubeVirtsKey returns where virt-operator puts its object of one of the SelectedKinds, given its resource.
func KubeVirtsKey(kind kube.Kind, kubeVirt *unstructured.Unstructured) types.NamespacedName {
	key := types.NamespacedName{Namespace: kubeVirt.GetNamespace(), Name: kubevirt.MonitorName}
	if kind == MonitorKind {
		own, _, _ := unstructured.NestedString(kubeVirt.Object, "spec", "serviceMonitorNamespace")
		ofPrometheus, _, _ := unstructured.NestedString(kubeVirt.Object, "spec", "monitorNamespace")
		key.Namespace = cmp.Or(own, kubevirt.MonitorAccount(ofPrometheus, "").Namespace)
	}
	return key
}
