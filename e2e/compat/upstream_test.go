package compat

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/certs"
)

const (
	upstreamHCO     = "hyperconverged-cluster-operator"
	upstreamService = "hyperconverged-cluster-webhook-service"
	kubeVirtOf117   = "v1.7.4"
)

var (
	route       = harness.StandIn{GroupVersionKind: schema.GroupVersionKind{Group: "route.openshift.io", Version: "v1", Kind: "Route"}, Scope: apiextensionsv1.NamespaceScoped}
	cliDownload = harness.StandIn{GroupVersionKind: schema.GroupVersionKind{Group: "console.openshift.io", Version: "v1", Kind: "ConsoleCLIDownload"}, Scope: apiextensionsv1.ClusterScoped}
)

// upstream is a cluster as a run of upstream has left it. The stub plays the real CDI, and the test plays
// upstream's webhook server, the other peers and the kubelet.
type upstream struct {
	*harness.Cluster
	t       *testing.T
	version string
	origin  origin
	// objects are as they were created.
	objects []*unstructured.Unstructured
	// keelson holds the operators that the kubelet has started.
	keelson []harness.Operator
}

// newUpstream builds the state that its origin has. On plain Kubernetes, upstream runs no SSP and makes nothing of OpenShift's.
// edit may change each object before it is created. The peers' CRDs accept anything, unless real ones are given.
func newUpstream(t *testing.T, version string, openShift bool, edit func(*unstructured.Unstructured), realCRDs ...*crd) *upstream {
	t.Helper()
	u := &upstream{Cluster: harness.New(t, harness.Only(harness.CDI), harness.NoWebhooks(), harness.Converting()), t: t, version: version}
	u.origin = originOf(t, u.Cluster, version)
	u.Patch(u.ServeKubeVirt(harness.OperatorNamespace, u.kubeVirtVersion()), `{spec: {template: {spec: {priorityClassName: kubevirt-cluster-critical}}}}`)
	u.Serve(harness.NetworkAddonsConfig, harness.MigController, harness.Certificate, harness.ServiceMonitor, harness.PrometheusRule, harness.VirtualMachine)
	for _, definition := range realCRDs {
		install(t, u.Cluster, definition)
	}
	if openShift {
		u.Serve(harness.Template, harness.OpenShiftNetwork, harness.OpenShiftDNS, harness.OpenShiftClusterVersion, route, cliDownload)
		dns := harness.OpenShiftDNS.Object("", "cluster")
		dns.Object["spec"] = map[string]any{"baseDomain": "lab.invalid"}
		u.Create(dns, harness.OpenShiftClusterVersion.Object("", "version"), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "openshift"}})
	}
	for i := range u.origin.nodes {
		u.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: Node, status: {nodeInfo: {architecture: amd64}}, metadata: {name: node-%d, labels: {
			kubernetes.io/os: linux, kubernetes.io/arch: amd64, node-role.kubernetes.io/control-plane: "", node-role.kubernetes.io/worker: ""}}}`, i))
	}
	port, bundle := serveAsUpstream(t)
	for _, service := range []string{"hco-operator-webhook", "ssp-operator-webhook"} { // Or the API server would dial their cluster IPs.
		u.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: %s, labels: {app.kubernetes.io/name: %s}},
			spec: {type: ExternalName, externalName: 127.0.0.1}}`, service, harness.OperatorNamespace, strings.TrimSuffix(service, "-webhook")))
	}
	u.Create(u.hyperConvergedCRD(port, bundle), u.origin.ssp)

	for _, obj := range u.inOrder() {
		if !openShift && isOnlyOnOpenShift(obj) {
			continue
		}
		u.complete(obj, port, bundle)
		if edit != nil {
			edit(obj)
		}
		u.create(obj)
	}
	return u
}

func (u *upstream) kubeVirtVersion() string {
	if strings.HasPrefix(u.version, "1.17") {
		return kubeVirtOf117
	}
	return "v1.8.4"
}

func addGate(kubeVirt *unstructured.Unstructured, gate string) {
	path := []string{"spec", "configuration", "developerConfiguration", "featureGates"}
	gates, _, _ := unstructured.NestedStringSlice(kubeVirt.Object, path...)
	_ = unstructured.SetNestedStringSlice(kubeVirt.Object, append(gates, gate), path...) // Every parent is an object.
}

// withoutOpenShift takes from the recorded NetworkAddonsConfig what upstream renders only there.
func withoutOpenShift(config *unstructured.Unstructured) {
	unstructured.RemoveNestedField(config.Object, "spec", "kubevirtIpamController", "defaultNetworkNADNamespace")
	unstructured.RemoveNestedField(config.Object, "spec", "kubeSecondaryDNS", "domain")
}

// inOrder returns upstream's objects in an order in which they can be made.
func (u *upstream) inOrder() []*unstructured.Unstructured {
	all := slices.DeleteFunc(u.origin.objects, func(obj *unstructured.Unstructured) bool {
		return obj.GetKind() == "CustomResourceDefinition" || obj.GetKind() == "Namespace" && obj.GetName() == harness.OperatorNamespace
	})
	rank := func(obj *unstructured.Unstructured) int {
		if strings.HasSuffix(obj.GetKind(), "WebhookConfiguration") || obj.GetKind() == "DataImportCron" {
			return 4
		}
		if obj.GetName() == upstreamService {
			return 0
		}
		if slices.Contains([]string{"Namespace", "HyperConverged", "CDI", "SSP"}, obj.GetKind()) {
			return 1
		}
		return 2 + min(len(obj.GetOwnerReferences()), 1)
	}
	slices.SortStableFunc(all, func(a, b *unstructured.Unstructured) int { return rank(a) - rank(b) })
	return all
}

func isOnlyOnOpenShift(obj *unstructured.Unstructured) bool {
	bySSP := slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == "manager" })
	name := obj.GetName()
	return bySSP || strings.Contains(name, "ssp") || strings.Contains(name, "download") || name == "virtio-win"
}

// complete puts in what the origin has left out, and leads each Service to loopback.
func (u *upstream) complete(obj *unstructured.Unstructured, port int64, bundle []byte) {
	spec, _ := obj.Object["spec"].(map[string]any)
	switch obj.GetKind() {
	case "ValidatingAdmissionPolicy":
		spec["validations"] = []any{map[string]any{"expression": "true"}}
	case "Service":
		obj.Object["spec"] = map[string]any{"type": "ExternalName", "externalName": "127.0.0.1", "ports": spec["ports"], "selector": spec["selector"]}
	case "HyperConverged":
		for _, condition := range obj.Object["status"].(map[string]any)["conditions"].([]any) {
			maps.Copy(condition.(map[string]any), map[string]any{"message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"})
		}
	case "KubeVirt":
		obj.Object["status"] = map[string]any{"operatorVersion": u.kubeVirtVersion()}
		if u.kubeVirtVersion() == kubeVirtOf117 { // The recording is of a later one, which needs no such gate.
			addGate(obj, "MultiArchitecture")
		}
	}
	hooks, _ := obj.Object["webhooks"].([]any)
	for _, hook := range hooks {
		config := hook.(map[string]any)["clientConfig"].(map[string]any)
		config["caBundle"], config["service"].(map[string]any)["port"] = base64.StdEncoding.EncodeToString(bundle), port
	}
}

func (u *upstream) create(obj *unstructured.Unstructured) {
	u.t.Helper()
	owners := obj.GetOwnerReferences()
	for i, ref := range owners {
		owner := object(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind), obj.GetNamespace(), ref.Name)
		u.Get(owner)
		owners[i].UID = owner.GetUID()
	}
	obj.SetOwnerReferences(owners)
	writers, status := obj.GetManagedFields(), obj.Object["status"]
	writer := writers[slices.IndexFunc(writers, func(entry metav1.ManagedFieldsEntry) bool { return entry.Subresource == "" })].Manager
	obj.SetManagedFields(nil)
	// The kind may not be served yet.
	u.Eventually(func(t *assert.CollectT) {
		assert.NoError(t, u.Client.Create(u.Context(), obj, client.FieldOwner(writer), client.FieldValidation(metav1.FieldValidationIgnore)))
	})
	if slices.Contains([]string{"HyperConverged", "SSP", "KubeVirt"}, obj.GetKind()) {
		obj.Object["status"] = status
		require.NoError(u.t, u.Client.Status().Update(u.Context(), obj, client.FieldOwner(writer)))
	}
	u.objects = append(u.objects, obj)
}

func (u *upstream) hyperConvergedCRD(port int64, bundle []byte) *crd {
	definition := u.origin.hyperConverged
	definition.Annotations = map[string]string{certs.InjectAnnotation: "true"}
	definition.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter, Webhook: &apiextensionsv1.WebhookConversion{
		ConversionReviewVersions: []string{"v1"},
		ClientConfig: &apiextensionsv1.WebhookClientConfig{CABundle: bundle, Service: &apiextensionsv1.ServiceReference{
			Namespace: harness.OperatorNamespace, Name: upstreamService, Path: new("/convert"), Port: new(int32(port)),
		}},
	}}
	if strings.HasPrefix(u.version, "1.17") {
		definition.Annotations, definition.Spec.Conversion = nil, nil
		definition.Spec.Versions = slices.DeleteFunc(definition.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == "v1" })
	}
	return definition
}

// serveAsUpstream admits everything. Its conversion keeps no setting, so a takeover that relied on it would show.
func serveAsUpstream(t *testing.T) (port int64, bundle []byte) {
	t.Helper()
	policy := certs.Policy{Hosts: []string{upstreamService + "." + harness.OperatorNamespace + ".svc"}, Lifetime: time.Hour}
	data, _, err := policy.Rotate(nil, time.Now())
	require.NoError(t, err)
	certificate, err := tls.X509KeyPair(data[certs.Certificate], data[certs.Key])
	require.NoError(t, err)

	handler := http.NewServeMux()
	handler.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) {
		var review admissionv1.AdmissionReview
		if json.NewDecoder(req.Body).Decode(&review) == nil {
			review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
			_ = json.NewEncoder(w).Encode(review) // The API server reports a bad answer.
		}
	})
	handler.HandleFunc("/convert", func(w http.ResponseWriter, req *http.Request) {
		var review apiextensionsv1.ConversionReview
		if json.NewDecoder(req.Body).Decode(&review) != nil {
			return
		}
		review.Response = &apiextensionsv1.ConversionResponse{UID: review.Request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
		for _, raw := range review.Request.Objects {
			obj := &unstructured.Unstructured{}
			_ = obj.UnmarshalJSON(raw.Raw)
			obj.SetAPIVersion(review.Request.DesiredAPIVersion)
			delete(obj.Object, "spec")
			review.Response.ConvertedObjects = append(review.Response.ConvertedObjects, runtime.RawExtension{Object: obj})
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review)
	})
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return int64(server.Listener.Addr().(*net.TCPAddr).Port), data[certs.Bundle]
}

// recorded returns one of the objects as it was created.
func (u *upstream) recorded(kind, name string) *unstructured.Unstructured {
	u.t.Helper()
	i := slices.IndexFunc(u.objects, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == kind && obj.GetName() == name })
	require.GreaterOrEqual(u.t, i, 0, "upstream has no %s %s", kind, name)
	return u.objects[i].DeepCopy()
}

// work does once what the kubelet and the peers' operators do all the time.
func (u *upstream) work() {
	u.t.Helper()
	deployments := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "apps/v1", "kind": "DeploymentList"}}
	u.List(deployments, client.InNamespace(harness.OperatorNamespace))
	for _, d := range deployments.Items {
		replicas, _, _ := unstructured.NestedInt64(d.Object, "spec", "replicas")
		u.report(&d, fmt.Sprintf(`"observedGeneration": %d, "replicas": %d, "updatedReplicas": %[2]d, "readyReplicas": %[2]d, "availableReplicas": %[2]d`, d.GetGeneration(), max(replicas, 1)))
		op := harness.Operator(strings.TrimSuffix(d.GetName(), "-operator"))
		if d.GetLabels()["app.kubernetes.io/name"] == op.Name() && !slices.Contains(u.keelson, op) {
			u.startKeelson(op)
		}
	}
	for _, kind := range []harness.StandIn{harness.KubeVirt, harness.NetworkAddonsConfig, harness.MigController} {
		peers := &unstructured.UnstructuredList{}
		peers.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		u.List(peers)
		for _, peer := range peers.Items {
			u.report(&peer, fmt.Sprintf(`"observedGeneration": %d, "conditions": [{"type": "Available", "status": "True"},
				{"type": "Progressing", "status": "False"}, {"type": "Degraded", "status": "False"}]`, peer.GetGeneration()))
		}
	}
}

func (u *upstream) report(obj *unstructured.Unstructured, status string) {
	if observed, _, _ := unstructured.NestedInt64(obj.Object, "status", "observedGeneration"); observed != obj.GetGeneration() {
		patch := client.RawPatch(client.Merge.Type(), []byte(`{"status": {`+status+`}}`))
		lenient := &client.SubResourcePatchOptions{PatchOptions: client.PatchOptions{FieldValidation: metav1.FieldValidationIgnore}}
		require.NoError(u.t, client.IgnoreNotFound(u.Client.Status().Patch(u.Context(), obj, patch, lenient))) // Some real CRDs have no observedGeneration.
	}
}

func (u *upstream) startKeelson(op harness.Operator) {
	box := u.Sandbox("it plays the kubelet")
	if definition := the.CRD("hyperconvergeds.hco.kubevirt.io"); op == harness.HCO {
		if u.Get(definition); len(definition.Spec.Versions) > 1 {
			box.Conversion()
		}
	}
	box.AddReplica(op)
	u.keelson = append(u.keelson, op)
	u.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: %s, labels: {app.kubernetes.io/name: %[1]s}},
		spec: {containers: [{name: operator, image: none}]}}`, op.Name(), harness.OperatorNamespace))
}

// killKeelson ends the operators for good.
func (u *upstream) killKeelson() {
	for _, op := range u.keelson {
		u.Sandbox("it plays the kubelet").Kill(op)
	}
}

// repository returns the path of one of our own files.
func repository(elem ...string) string {
	return filepath.Join(append([]string{"..", ".."}, elem...)...)
}
