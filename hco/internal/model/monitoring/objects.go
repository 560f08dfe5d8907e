// Package monitoring renders the objects that make Prometheus scrape the stack and alert on it.
package monitoring

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/metrics"
)

// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=servicemonitors;prometheusrules,verbs=list;watch
// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=servicemonitors;prometheusrules,resourceNames=keelson-monitoring,verbs=get;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups="",resources=secrets;services,resourceNames=keelson-monitoring,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=roles;rolebindings,resourceNames=keelson-monitoring,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged

// Name is that of every object here.
const Name = metrics.SecretName

// Part is what the findings about these objects are about.
const Part = "monitoring"

const portName = "metrics"

var (
	prometheusV1 = schema.GroupVersion{Group: "monitoring.coreos.com", Version: "v1"}

	// MonitorKind is served where Prometheus can be told to scrape.
	MonitorKind = kube.NewKind(prometheusV1, "ServiceMonitor")

	ruleKind = kube.NewKind(prometheusV1, "PrometheusRule")
)

// Accessories monitor the stack. Each is enabled by a kind of the Prometheus operator's, and comes after those that
// it names: that operator rejects a ServiceMonitor whose Secret is missing.
var Accessories = []component.Accessory{
	{Kind: kube.Secret, Name: Name, Namespaced: true, Part: Part, EnabledBy: MonitorKind, Derive: secret},
	{Kind: kube.Role, Name: Name, Namespaced: true, Part: Part, EnabledBy: MonitorKind, Intent: discoveryRole},
	{Kind: kube.RoleBinding, Name: Name, Namespaced: true, Part: Part, EnabledBy: MonitorKind, Derive: discoveryBinding},
	{Kind: kube.Service, Name: Name, Namespaced: true, Part: Part, EnabledBy: MonitorKind, Intent: service},
	{Kind: MonitorKind, Name: Name, Namespaced: true, Part: Part, EnabledBy: MonitorKind, Derive: selectable(MonitorKind, serviceMonitor)},
	{Kind: ruleKind, Name: Name, Namespaced: true, Part: Part, EnabledBy: ruleKind, Derive: selectable(ruleKind, prometheusRule)},
}

// Watches reports whether a resource is watched only for monitoring. Secrets are watched for the webhooks too.
func Watches(plural string) bool {
	return plural == kube.Namespace.Plural || plural == PrometheusKind.Plural ||
		plural != kube.Secret.Plural && slices.ContainsFunc(Accessories, func(a component.Accessory) bool { return a.Kind.Plural == plural })
}

func service(settings.Input) apply.Intent {
	scraped := map[string]string{metrics.PodLabel: "true"}
	return apply.Intent{Whole: []string{"spec.selector"}, Object: &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Labels: scraped},
		Spec: corev1.ServiceSpec{
			ClusterIP: corev1.ClusterIPNone,
			Selector:  scraped,
			Ports:     []corev1.ServicePort{{Name: portName, Port: metrics.Port, TargetPort: intstr.FromString(portName)}},
			// An operator is unready just when its metrics matter most.
			PublishNotReadyAddresses: true,
		},
	}}
}

// serviceMonitor names no file, since a Prometheus that serves several teams refuses a ServiceMonitor that does.
func serviceMonitor(in settings.Input) apply.Intent {
	inSecret := func(key string) map[string]any { return map[string]any{"name": Name, "key": key} }
	monitor := MonitorKind.Empty()
	monitor.Object["spec"] = map[string]any{
		"selector": map[string]any{"matchLabels": map[string]any{metrics.PodLabel: "true"}},
		"endpoints": []any{map[string]any{
			"port":          portName,
			"scheme":        "https",
			"authorization": map[string]any{"credentials": inSecret(metrics.TokenKey)},
			"tlsConfig":     map[string]any{"serverName": serverName(in.Namespace), "ca": map[string]any{"secret": inSecret(certs.Bundle)}},
		}},
	}
	return apply.Intent{Object: monitor}
}

// serverName is in the certificate of every pod, since Prometheus reaches each by an address that no certificate can foresee.
func serverName(namespace string) string { return Name + "." + namespace + ".svc" }
