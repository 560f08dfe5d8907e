package harness

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/api"
)

// serveAPI plays virt-api on loopback. The sandbox's aggregator reaches nothing there, so the subresource restart is served in front of the API server.
func (f *Fleet) serveAPI() {
	c := f.c
	c.t.Helper()
	target, err := url.Parse(c.Config.Host)
	require.NoError(c.t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(c.Config)
	require.NoError(c.t, err)

	routes := http.NewServeMux()
	routes.Handle("/", proxy)
	routes.HandleFunc("POST /evictions", f.serveEviction)
	routes.HandleFunc("PUT /apis/subresources.kubevirt.io/v1/namespaces/{namespace}/virtualmachines/{name}/restart", f.serveRestart)
	server := httptest.NewUnstartedServer(routes)
	server.Config.ErrorLog = proxy.ErrorLog
	server.StartTLS()
	c.t.Cleanup(func() {
		server.CloseClientConnections() // A watch has no end.
		server.Close()
	})

	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	path := filepath.Join(c.t.TempDir(), "ca.crt")
	require.NoError(c.t, os.WriteFile(path, certificate, 0o600))
	f.Flags = []string{"--server=" + server.URL, "--certificate-authority=" + path}

	f.webhook = c.CreateYAML(fmt.Sprintf(`
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: virt-api}, webhooks: [{
  name: evictions.example.com, clientConfig: {url: "%s/evictions", caBundle: %s}, sideEffects: NoneOnDryRun, admissionReviewVersions: [v1],
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods/eviction]}]}]}`, server.URL, base64.StdEncoding.EncodeToString(certificate)))[0]
	c.t.Cleanup(func() { c.Discard(f.webhook) })
	c.Poll("the webhook for evictions", f.interceptsEvictions)
}

func (f *Fleet) interceptsEvictions() bool {
	probe := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: "probe"}}
	return apierrors.IsTooManyRequests(f.c.Client.SubResource("eviction").Create(f.c.ctx, probe, &policyv1.Eviction{}))
}

// LoseWebhook removes the one that keeps an eviction from stopping a machine.
func (f *Fleet) LoseWebhook() {
	f.c.t.Helper()
	f.c.Delete(f.webhook)
	f.c.Poll("the end of the webhook for evictions", func() bool { return !f.interceptsEvictions() })
}

func (f *Fleet) serveEviction(w http.ResponseWriter, req *http.Request) {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(req.Body).Decode(&review); err != nil || review.Request == nil {
		http.Error(w, "not an AdmissionReview", http.StatusBadRequest)
		return
	}
	var eviction policyv1.Eviction
	_ = json.Unmarshal(review.Request.Object.Raw, &eviction) // The API server has decoded it before.
	denial := f.denyEviction(req, eviction)
	review.Response = &admissionv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: denial == "", Result: &metav1.Status{Message: denial, Code: http.StatusTooManyRequests},
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review) // The API server may have given up.
}

// denyEviction returns "" for a pod that may go, which ends any machine in it.
func (f *Fleet) denyEviction(req *http.Request, eviction policyv1.Eviction) string {
	var pod corev1.Pod
	if err := f.c.Client.Get(req.Context(), client.ObjectKeyFromObject(&eviction), &pod); err != nil {
		return err.Error()
	}
	owner := metav1.GetControllerOf(&pod)
	if owner == nil || owner.Kind != VirtualMachineInstance.Kind || hasEnded(pod) {
		return ""
	}
	var g Guest
	f.locked(func() { g = api.OrZero(f.guests[owner.Name]) })
	switch {
	case g.Name == "", g.Eviction == "None", g.Eviction == "LiveMigrateIfPossible" && g.Local:
		return ""
	case g.Local:
		return "the machine has an eviction strategy, but cannot migrate"
	case len(api.OrZero(eviction.DeleteOptions).DryRun) > 0:
		return "the machine would be evacuated"
	}
	if err := f.setStatus(req.Context(), VirtualMachineInstance.Object(g.Namespace, g.Name), `{evacuationNodeName: %s}`, pod.Spec.NodeName); err != nil {
		return err.Error()
	}
	return fmt.Sprintf("Eviction triggered evacuation of VMI %q", g.Namespace+"/"+g.Name)
}

func (f *Fleet) serveRestart(w http.ResponseWriter, req *http.Request) {
	definition := VirtualMachine.Object(req.PathValue("namespace"), req.PathValue("name"))
	instance := VirtualMachineInstance.Object(req.PathValue("namespace"), req.PathValue("name"))
	err := f.c.Client.Get(req.Context(), client.ObjectKeyFromObject(instance), instance)
	if err == nil {
		err = f.setStatus(req.Context(), definition, `{stateChangeRequests: [{action: Stop, uid: %s}, {action: Start}]}`, instance.GetUID())
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	w.WriteHeader(http.StatusAccepted)
}
