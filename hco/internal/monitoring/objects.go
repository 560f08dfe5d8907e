// Package monitoring holds HCO's metrics, and the objects that make Prometheus scrape and alert on them.
package monitoring

import (
	_ "embed" // for the rules
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/yaml"

	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/settings"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/metrics"
)

// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=servicemonitors;prometheusrules,verbs=list;watch
// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=servicemonitors;prometheusrules,resourceNames=keelson-monitoring,verbs=get;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups="",resources=services,resourceNames=keelson-monitoring,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged

// Name is that of every object here.
const Name = "keelson-monitoring"

//go:embed rules.yaml
var rules string

// A program's certificate is made at its start, so there is none to verify it against.
const monitor = `
selector: {matchLabels: {` + metrics.PodLabel + `: "true"}}
endpoints:
  - port: metrics
    scheme: https
    bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
    tlsConfig: {insecureSkipVerify: true}`

var (
	prometheusV1 = schema.GroupVersion{Group: "monitoring.coreos.com", Version: "v1"}

	serviceKind = kube.NewKind(corev1.SchemeGroupVersion, "Service")
	monitorKind = kube.NewKind(prometheusV1, "ServiceMonitor")
	ruleKind    = kube.NewKind(prometheusV1, "PrometheusRule")
)

// Part is what the findings about these objects are about.
const Part = "monitoring"

// Accessories monitor the stack. Each is enabled by a kind of the Prometheus operator's.
var Accessories = []component.Accessory{
	{Kind: serviceKind, Name: Name, Namespaced: true, Part: Part, EnabledBy: monitorKind, Intent: service},
	{Kind: monitorKind, Name: Name, Namespaced: true, Part: Part, EnabledBy: monitorKind, Intent: withSpec(monitorKind, monitor)},
	{Kind: ruleKind, Name: Name, Namespaced: true, Part: Part, EnabledBy: ruleKind, Intent: withSpec(ruleKind, rules)},
}

// Watches reports whether a resource is watched only for monitoring.
func Watches(plural string) bool {
	return slices.ContainsFunc(Accessories, func(a component.Accessory) bool { return a.Kind.Plural == plural })
}

func service(settings.Input) apply.Intent {
	scraped := map[string]string{metrics.PodLabel: "true"}
	return apply.Intent{Whole: []string{"spec.selector"}, Object: &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Labels: scraped},
		Spec: corev1.ServiceSpec{
			ClusterIP: corev1.ClusterIPNone,
			Selector:  scraped,
			Ports:     []corev1.ServicePort{{Name: "metrics", Port: metrics.Port, TargetPort: intstr.FromString("metrics")}},
			// An operator is unready just when its metrics matter most.
			PublishNotReadyAddresses: true,
		},
	}}
}

func withSpec(kind kube.Kind, text string) func(settings.Input) apply.Intent {
	var spec map[string]any
	if err := yaml.Unmarshal([]byte(text), &spec); err != nil {
		panic(fmt.Sprintf("the built-in %s does not parse: %v", kind.Kind, err))
	}
	obj := kind.Empty()
	obj.Object["spec"] = spec
	return func(settings.Input) apply.Intent { return apply.Intent{Object: obj.DeepCopy()} }
}
