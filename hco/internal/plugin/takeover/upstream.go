package takeover

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

var (
	clusterRoleKind   = takenover.RoleKind
	policyKind        = kube.NewKind(admissionv1.SchemeGroupVersion, "ValidatingAdmissionPolicy")
	policyBindingKind = kube.NewKind(admissionv1.SchemeGroupVersion, "ValidatingAdmissionPolicyBinding")
	monitorKind       = foreignKind("monitoring.coreos.com", "ServiceMonitor")
	rulesKind         = foreignKind("monitoring.coreos.com", "PrometheusRule")
	certificateKind   = foreignKind("cert-manager.io", "Certificate")
	downloadKind      = foreignKind("console.openshift.io", "ConsoleCLIDownload")
)

func foreignKind(group, kind string) kube.Kind {
	return kube.NewKind(schema.GroupVersion{Group: group, Version: "v1"}, kind)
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

// knownLeftovers serve only upstream's operators. Its alerts among them would fire for ever.
func knownLeftovers(namespace string) plan.Inventory {
	return slices.Concat(
		plan.Named(policyBindingKind, namespace, "hyperconverged-namespace-policy-binding"),
		plan.Named(policyKind, namespace, "hyperconverged-namespace-policy"),
		plan.Named(rulesKind, namespace, "kubevirt-hyperconverged-prometheus-rule", "prometheus-k8s-rules-cnv"),
		plan.Named(monitorKind, namespace, metricsServices...),
		plan.Named(kube.Service, namespace, slices.Concat(webhookServices, metricsServices)...),
		plan.Named(certificateKind, namespace, certificates...),
		plan.Named(kube.RoleBinding, namespace, upstream.Operator, upstream.Operator+"-metrics"),
		plan.Named(kube.Role, namespace, upstream.Operator, upstream.Operator+"-metrics"),
		plan.Named(kube.ClusterRoleBinding, namespace, upstream.Operator, "prometheus-k8s-ssp"),
		plan.Named(clusterRoleKind, namespace, upstream.Operator, "prometheus-k8s-ssp"),
		plan.Named(kube.ServiceAccount, namespace, upstream.Operator),
	)
}

// knownExtras are of use although Keelson does not manage them. Upstream lists more in the HyperConverged's status.
// The Secrets are among them because a revert needs them, and the backup holds no key.
func knownExtras(namespace string) plan.Inventory {
	return slices.Concat(
		plan.Named(kube.Deployment, namespace, cliDownload),
		plan.Named(kube.ServiceAccount, namespace, cliDownload),
		plan.Named(downloadKind, namespace, "virtctl-clidownloads-kubevirt-hyperconverged"),
		plan.Named(kube.ConfigMap, namespace, "virtio-win"),
		plan.Named(kube.APIService, namespace, "v1.token.kubevirt.io"),
		plan.Named(clusterRoleKind, namespace, consoleProxy, "token.kubevirt.io:generate"),
		plan.Named(kube.ClusterRoleBinding, namespace, consoleProxy),
		plan.Named(kube.Secret, namespace, slices.Concat(certificates, []string{"hco-webhook-service-cert"})...),
	)
}

// stubLeftovers are those of the CDI stub's manifest that the real CDI's does not overwrite.
func stubLeftovers(namespace string) plan.Inventory {
	return slices.Concat(
		plan.Named(upstream.ValidatingKind, namespace, cluster.CDI),
		plan.Named(kube.Service, namespace, cluster.CDI+"-webhook"),
	)
}

// cdiEssentials are what the real CDI runs with, and the stub's manifest overwrites.
var cdiEssentials = plan.Inventory{plan.Identity(kube.CRD, "", cdiv1.CDICRDName), plan.Identity(clusterRoleKind, "", cluster.CDI)}

// isKeelsons reports whether an object is from Keelson's manifests, or is managed by one of its operators.
func isKeelsons(obj *unstructured.Unstructured) bool { return hasKeelsonsLabels(obj) }

func hasKeelsonsLabels(obj metav1.Object) bool {
	labels := obj.GetLabels()
	return labels[ownership.OwnerLabel] != "" || slices.Contains([]string{cluster.HCO, cluster.SSP}, labels[ownership.NameLabel])
}

func isStubs(obj *unstructured.Unstructured) bool {
	return obj.GetLabels()[ownership.NameLabel] == cluster.CDI
}

// isUpstreamsOperator goes by a Deployment's selector, which cannot change. Its name depends on the installer.
func isUpstreamsOperator(deployment *unstructured.Unstructured) bool {
	selector := plan.As[appsv1.Deployment](deployment).Spec.Selector.MatchLabels
	return selector["name"] == upstream.Operator || selector["name"] == upstreamWebhook || selector["control-plane"] == cluster.SSP
}

// callsUpstream reports whether a webhook configuration is upstream's. OLM gives those random names.
func callsUpstream(configuration *unstructured.Unstructured, namespace string) bool {
	for _, known := range upstream.Webhooks {
		if known.Kind.Kind == configuration.GetKind() && known.Name == configuration.GetName() {
			return true
		}
	}
	hooks := plan.As[admissionv1.ValidatingWebhookConfiguration](configuration).Webhooks // A mutating one names its Services alike.
	return len(hooks) > 0 && !slices.ContainsFunc(hooks, func(hook admissionv1.ValidatingWebhook) bool {
		service := hook.ClientConfig.Service
		return service == nil || service.Namespace != namespace || !slices.Contains(webhookServices, service.Name)
	})
}

// isUpstreamsName reports whether upstream's manifests have an object of the same name as one of ours.
func isUpstreamsName(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == kube.CRD.Kind || obj.GetName() == cluster.SSP && obj.GetKind() != upstream.ValidatingKind.Kind
}
