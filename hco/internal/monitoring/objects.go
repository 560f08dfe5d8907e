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
	// Outlasts means that it is of another kind, so it must be deleted once it is not wanted.
	Outlasts bool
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
	all := []Object{
		{Intent: apply.Intent{Object: service, Whole: []string{"spec.selector"}}, Needs: ServiceMonitor, Outlasts: true},
		{Intent: apply.Intent{Object: serviceMonitor.DeepCopy()}, Needs: ServiceMonitor},
		{Intent: apply.Intent{Object: prometheusRule.DeepCopy()}, Needs: PrometheusRule},
	}
	for _, wanted := range all {
		wanted.Object.SetNamespace(hc.Namespace)
		wanted.Object.SetName(Name)
		component.Owner.Mark(wanted.Object, hc)
	}
	return all
}

var serviceMonitor, prometheusRule = ServiceMonitor.withSpec(monitor), PrometheusRule.withSpec(rules)

func (k Kind) withSpec(text string) *unstructured.Unstructured {
	var spec map[string]any
	if err := yaml.Unmarshal([]byte(text), &spec); err != nil {
		panic(fmt.Sprintf("the built-in %s does not parse: %v", k.Kind, err))
	}
	obj := k.Empty()
	obj.Object["spec"] = spec
	return obj
}
