package takeover

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

var (
	clusterRoleKind        = takenover.RoleKind
	clusterRoleBindingKind = kube.ClusterRoleBinding
	policyKind             = kube.NewKind(admissionv1.SchemeGroupVersion, "ValidatingAdmissionPolicy")
	policyBindingKind      = kube.NewKind(admissionv1.SchemeGroupVersion, "ValidatingAdmissionPolicyBinding")
	monitorKind            = foreignKind("monitoring.coreos.com", "ServiceMonitor")
	rulesKind              = foreignKind("monitoring.coreos.com", "PrometheusRule")
	certificateKind        = foreignKind("cert-manager.io", "Certificate")
	downloadKind           = foreignKind("console.openshift.io", "ConsoleCLIDownload")
)

func foreignKind(group, kind string) kube.Kind {
	return kube.NewKind(schema.GroupVersion{Group: group, Version: "v1"}, kind)
}

// inventory names objects by kind. Those of a namespaced kind are in the operators' namespace.
type inventory []struct {
	kind  kube.Kind
	names []string
}

const (
	upstreamWebhook = "hyperconverged-cluster-webhook"
	cliDownload     = "hyperconverged-cluster-cli-download"
	consoleProxy    = "vm-console-proxy"
)

var (
	// webhookServices are what upstream's webhooks call, when it is installed from manifests and by OLM.
	webhookServices = []string{upstreamWebhook + "-service", "hco-webhook-service", "ssp-operator-service"}
	metricsServices = []string{"kubevirt-hyperconverged-operator-metrics", upstreamWebhook + "-operator-metrics", "ssp-operator-metrics", "template-validator-metrics"}
	certificates    = []string{upstream.Operator + "-service-cert", upstreamWebhook + "-service-cert", "ssp-operator-service-cert"}
)

// leftovers serve only upstream's operators. Its alerts among them would fire for ever.
var leftovers = inventory{
	{policyBindingKind, []string{"hyperconverged-namespace-policy-binding"}},
	{policyKind, []string{"hyperconverged-namespace-policy"}},
	{rulesKind, []string{"kubevirt-hyperconverged-prometheus-rule", "prometheus-k8s-rules-cnv"}},
	{monitorKind, metricsServices},
	{kube.Service, slices.Concat(webhookServices, metricsServices)},
	{certificateKind, certificates},
	{kube.RoleBinding, []string{upstream.Operator, upstream.Operator + "-metrics"}},
	{kube.Role, []string{upstream.Operator, upstream.Operator + "-metrics"}},
	{clusterRoleBindingKind, []string{upstream.Operator, "prometheus-k8s-ssp"}},
	{clusterRoleKind, []string{upstream.Operator, "prometheus-k8s-ssp"}},
	{kube.ServiceAccount, []string{upstream.Operator}},
}

// extras are of use although Keelson does not manage them. Upstream lists more in the HyperConverged's status.
// The Secrets are among them because a revert needs them, and the backup holds no key.
var extras = inventory{
	{upstream.DeploymentKind, []string{cliDownload}},
	{kube.ServiceAccount, []string{cliDownload}},
	{downloadKind, []string{"virtctl-clidownloads-kubevirt-hyperconverged"}},
	{kube.ConfigMap, []string{"virtio-win"}},
	{kube.APIService, []string{"v1.token.kubevirt.io"}},
	{clusterRoleKind, []string{consoleProxy, "token.kubevirt.io:generate"}},
	{clusterRoleBindingKind, []string{consoleProxy}},
	{kube.Secret, slices.Concat(certificates, []string{"hco-webhook-service-cert"})},
}

// stubLeftovers are those of the CDI stub's manifest that the real CDI's does not overwrite.
var stubLeftovers = inventory{
	{upstream.ValidatingKind, []string{operators.CDI}},
	{kube.Service, []string{operators.CDI + "-webhook"}},
}

// isKeelsons reports whether an object is from Keelson's manifests, or is managed by one of its operators.
func isKeelsons(obj *unstructured.Unstructured) bool {
	labels := obj.GetLabels()
	return labels[ownership.OwnerLabel] != "" || slices.Contains([]string{operators.HCO, operators.SSP}, labels[ownership.NameLabel])
}

func isStubs(obj *unstructured.Unstructured) bool {
	return obj.GetLabels()[ownership.NameLabel] == operators.CDI
}

// isUpstreamsOperator goes by a Deployment's selector, which cannot change. Its name depends on the installer.
func isUpstreamsOperator(deployment *unstructured.Unstructured) bool {
	selector, _, _ := unstructured.NestedStringMap(deployment.Object, "spec", "selector", "matchLabels")
	return selector["name"] == upstream.Operator || selector["name"] == upstreamWebhook || selector["control-plane"] == operators.SSP
}

// callsUpstream reports whether a webhook configuration is upstream's. OLM gives those random names.
func callsUpstream(configuration *unstructured.Unstructured, namespace string) bool {
	for _, known := range upstream.Webhooks {
		if known.Kind.Kind == configuration.GetKind() && known.Name == configuration.GetName() {
			return true
		}
	}
	hooks := objectsAt(configuration.Object, "webhooks")
	return len(hooks) > 0 && !slices.ContainsFunc(hooks, func(hook map[string]any) bool {
		service, _, _ := unstructured.NestedFieldNoCopy(hook, "clientConfig", "service")
		return textAt(service, "namespace") != namespace || !slices.Contains(webhookServices, textAt(service, "name"))
	})
}

func textAt(content any, path ...string) string {
	object, _ := content.(map[string]any)
	text, _, _ := unstructured.NestedString(object, path...)
	return text
}

// objectsAt returns the objects in a list, and no copy of them.
func objectsAt(content map[string]any, path ...string) (objects []map[string]any) {
	value, _, _ := unstructured.NestedFieldNoCopy(content, path...)
	list, _ := value.([]any)
	for _, item := range list {
		if object, ok := item.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}
