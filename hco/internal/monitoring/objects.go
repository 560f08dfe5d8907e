// Package monitoring holds HCO's metrics, and the objects that make Prometheus scrape and alert on them.
package monitoring

import (
	_ "embed" // for the rules
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/shared/apply"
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

// Kind is one of the Prometheus operator's.
type Kind struct {
	schema.GroupVersionKind
	CRD string
}

// The kinds.
var (
	ServiceMonitor = Kind{prometheusV1.WithKind("ServiceMonitor"), "servicemonitors." + prometheusV1.Group}
	PrometheusRule = Kind{prometheusV1.WithKind("PrometheusRule"), "prometheusrules." + prometheusV1.Group}

	prometheusV1 = schema.GroupVersion{Group: "monitoring.coreos.com", Version: "v1"}
)

// Empty returns an object of the kind, to read into or to watch.
func (k Kind) Empty() *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(k.GroupVersionKind)
	return obj
}

// Object is wanted while the kind that it needs is served.
type Object struct {
	apply.Intent
	Needs Kind
}

// Objects returns what monitors the stack of a HyperConverged.
func Objects(hc *hcov1.HyperConverged) []Object {
	scraped := map[string]string{metrics.PodLabel: "true"}
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Labels: scraped}, Spec: corev1.ServiceSpec{
		ClusterIP: corev1.ClusterIPNone,
		Selector:  scraped,
		Ports:     []corev1.ServicePort{{Name: "metrics", Port: metrics.Port, TargetPort: intstr.FromString("metrics")}},
		// An operator is unready just when its metrics matter most.
		PublishNotReadyAddresses: true,
	}}
	want := func(obj client.Object, needs Kind, whole ...string) Object {
		obj.SetNamespace(hc.Namespace)
		obj.SetName(Name)
		component.Owner.Mark(obj, hc)
		return Object{Intent: apply.Intent{Object: obj, Whole: whole}, Needs: needs}
	}
	return []Object{
		want(service, ServiceMonitor, "spec.selector"),
		want(ServiceMonitor.withSpec(monitor), ServiceMonitor),
		want(PrometheusRule.withSpec(rules), PrometheusRule),
	}
}

func (k Kind) withSpec(text string) *unstructured.Unstructured {
	var spec map[string]any
	if err := yaml.Unmarshal([]byte(text), &spec); err != nil {
		panic(fmt.Sprintf("the built-in %s does not parse: %v", k.Kind, err))
	}
	obj := k.Empty()
	obj.Object["spec"] = spec
	return obj
}
