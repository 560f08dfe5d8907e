package harness

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/tools/sandbox"
)

// LoopbackWebhook is the name of the webhook that [Sandbox.Webhook] registers.
const LoopbackWebhook = "loopback.example.com"

// Webhook serves a webhook that fails closed, and answers each request with the status that judge returns.
// Only Success admits it. The context of judge ends when the API server gives up, after a second. Webhook waits
// until the probe is denied, and returns the function that removes it.
func (s Sandbox) Webhook(rule string, judge func(context.Context) metav1.Status, probe func() error) (remove func()) {
	c := s.c
	c.t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		var review admissionv1.AdmissionReview
		body, err := io.ReadAll(req.Body) // The server notices a closed connection only once the body is read.
		if err != nil || json.Unmarshal(body, &review) != nil || review.Request == nil {
			http.Error(w, "not an AdmissionReview", http.StatusBadRequest)
			return
		}
		status := judge(req.Context())
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: status.Status == metav1.StatusSuccess, Result: &status}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review) // The API server may have given up.
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	c.t.Cleanup(server.Close)

	bundle, err := json.Marshal(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	require.NoError(c.t, err)
	configuration := c.CreateYAML(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: loopback}
webhooks:
  - name: %s
    clientConfig: {url: %q, caBundle: %s}
    rules: [%s]
    timeoutSeconds: 1
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]`, LoopbackWebhook, server.URL, bundle, rule))[0]
	remove = func() { c.Discard(configuration) }
	c.t.Cleanup(remove)
	c.Eventually(func(t *assert.CollectT) { assert.ErrorContains(t, probe(), LoopbackWebhook) })
	return remove
}

// StartElsewhere runs a second install of the operator in another namespace until the test ends, and waits
// until it leads there. It shares the first one's ServiceAccount, and serves no webhooks.
func (s Sandbox) StartElsewhere(op Operator, namespace string) *Replica {
	c := s.c
	c.t.Helper()
	name := metav1.ObjectMeta{Namespace: OperatorNamespace, Name: op.Name()}
	for _, obj := range []client.Object{&rbacv1.Role{ObjectMeta: name}, &rbacv1.RoleBinding{ObjectMeta: name}} {
		copied := c.Export(obj)
		copied.SetNamespace(namespace)
		c.Create(copied)
	}
	c.Settle() // The authorizer learns of the binding from a watch.

	mark := c.Mark()
	replica, err := s.backend.box.StartOperator(c.ctx, op, sandbox.ReplicaOptions{Args: []string{"--namespace=" + namespace, "--webhook-port=0"}})
	require.NoError(c.t, err)
	s.backend.replicas[op] = append(s.backend.replicas[op], replica)
	c.t.Cleanup(func() { c.must("stop "+replica.Name(), replica.Stop) })
	s.backend.waitLeader(replica, mark)
	return replica
}
