package ssp_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/certs"
	"keelson.dev/tools/sandbox"
)

func TestValidatorProgram(t *testing.T) {
	harness.NeedsSandbox(t, "it runs the validator as a local process")
	c := harness.New(t, harness.Only(harness.SSP), harness.AllStopped())
	c.Serve(harness.VirtualMachine)
	ns := c.Namespace()
	certDir := t.TempDir()
	bundle := issueValidatorCertificate(t, certDir)
	address := startValidator(t, c, certDir)
	registerValidator(c, address, bundle)

	type keys = map[string]string
	const ownRules, skip = "vm.kubevirt.io/validations", "vm.kubevirt.io/skip-validations"
	minCores := func(name string, justWarning bool) string {
		return fmt.Sprintf(`[{"name":%q,"rule":"integer","path":"jsonpath::.spec.domain.cpu.cores",
			"message":"too few","min":2,"justWarning":%t}]`, name, justWarning)
	}
	from := func(template string) keys {
		return keys{"vm.kubevirt.io/template": template, "vm.kubevirt.io/template.namespace": ns}
	}
	newVM := func(name string, cores int64, labels, annotations keys) *unstructured.Unstructured {
		vm := harness.VirtualMachine.Object(ns, name)
		vm.SetLabels(labels)
		vm.SetAnnotations(annotations)
		require.NoError(t, unstructured.SetNestedField(vm.Object, cores, "spec", "template", "spec", "domain", "cpu", "cores"))
		return vm
	}
	tryOneCore := func(labels, annotations keys) error {
		return c.Client.Create(t.Context(), newVM("trial", 1, labels, annotations), client.DryRunAll)
	}

	t.Log("A refusal names the rule, the field and the value")
	own := keys{ownRules: minCores("own", false)}
	c.Eventually(func(t *assert.CollectT) { assert.True(t, apierrors.IsInvalid(tryOneCore(nil, own))) })
	err := tryOneCore(nil, own)
	assert.ErrorContains(t, err, `spec.template.spec.domain.cpu.cores: Invalid value: "1": rule "own"`)
	assert.True(t, apierrors.HasStatusCause(err, metav1.CauseTypeFieldValueInvalid))
	assert.True(t, apierrors.IsBadRequest(tryOneCore(nil, keys{ownRules: "{"})))
	c.Create(newVM("independent", 2, from("a"), own))

	t.Log("A warning reaches the user")
	var warnings validatorWarnings
	config := rest.CopyConfig(c.Config)
	config.WarningHandler, config.WarningHandlerWithContext = &warnings, nil
	warned, err := client.New(config, client.Options{})
	require.NoError(t, err)
	require.NoError(t, warned.Create(t.Context(), newVM("warned", 1, nil, keys{ownRules: minCores("gentle", true)})))
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `cores is "1", but rule "gentle"`)

	t.Log("While there are no Templates, a VM that names one is admitted")
	early := newVM("early", 1, from("a"), nil)
	c.Create(early)

	t.Log("Once there are, rules are looked up in order")
	c.Serve(harness.Template)
	a, b := harness.Template.Object(ns, "a"), harness.Template.Object(ns, "b")
	for _, template := range []*unstructured.Unstructured{a, b} {
		template.SetLabels(keys{"template.kubevirt.io/type": "base"})
		template.SetAnnotations(keys{"validations": minCores(template.GetName(), false)})
		c.Create(template)
	}
	assert.NoError(t, tryOneCore(from("a"), keys{skip: "", ownRules: own[ownRules]}))
	assert.ErrorContains(t, tryOneCore(from("a"), own), `rule "own"`)
	assert.ErrorContains(t, tryOneCore(from("a"), from("b")), `rule "a"`)
	assert.ErrorContains(t, tryOneCore(keys{"vm.kubevirt.io/template": "a"}, from("b")), `rule "b"`)
	assert.NoError(t, tryOneCore(keys{"vm.kubevirt.io/template": "a"}, nil))
	assert.NoError(t, tryOneCore(from("missing"), nil))

	t.Log("An old violation blocks only changes of spec.template")
	c.Patch(early, `{"metadata":{"finalizers":["keelson.dev/test"]},"spec":{"runStrategy":"Halted"}}`)
	const rename = `{"spec":{"template":{"spec":{"hostname":"new"}}}}`
	assert.ErrorContains(t, c.Client.Patch(t.Context(), early, client.RawPatch(client.Merge.Type(), []byte(rename))), `rule "a"`)

	t.Log("A template stays while a VM depends on it")
	err = c.Client.Delete(t.Context(), a)
	assert.True(t, apierrors.IsForbidden(err))
	assert.ErrorContains(t, err, "VirtualMachines: "+ns+"/early")
	c.Delete(b)

	t.Log("A terminating VM passes, and depends on nothing")
	c.Delete(early)
	c.Patch(early, rename)
	c.Delete(a)

	t.Log("A new certificate is served without a restart")
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(issueValidatorCertificate(t, certDir)))
	c.Eventually(func(t *assert.CollectT) {
		conn, err := tls.Dial("tcp", address, &tls.Config{RootCAs: roots})
		require.NoError(t, err)
		assert.NoError(t, conn.Close())
	})
	_, err = tls.Dial("tcp", address, &tls.Config{RootCAs: roots, MaxVersion: tls.VersionTLS12})
	assert.ErrorContains(t, err, "protocol version")
}

// assertOnlyOwnRulesCount expects a VM to be judged by a bundled template's rules if it carries them, and not if it
// only names the template.
func assertOnlyOwnRulesCount(t *testing.T, c *harness.Cluster, template *unstructured.Unstructured) {
	harness.NeedsSandbox(t, "it runs the validator as a local process")
	c.Serve(harness.VirtualMachine)
	certDir := t.TempDir()
	bundle := issueValidatorCertificate(t, certDir)
	registerValidator(c, startValidator(t, c, certDir), bundle)

	named := harness.VirtualMachine.Object(template.GetNamespace(), "by-request")
	named.SetLabels(map[string]string{"vm.kubevirt.io/template": template.GetName(), "vm.kubevirt.io/template.namespace": template.GetNamespace()})
	require.NoError(t, unstructured.SetNestedField(named.Object, "4Gi", "spec", "template", "spec", "domain", "resources", "requests", "memory"))
	withRules := named.DeepCopy()
	inside := unstructured.Unstructured{Object: template.Object["objects"].([]any)[0].(map[string]any)}
	withRules.SetAnnotations(inside.GetAnnotations())

	c.Eventually(func(t *assert.CollectT) {
		assert.ErrorContains(t, c.Client.Create(c.Context(), withRules.DeepCopy(), client.DryRunAll), "memory.guest")
	})
	assert.NoError(t, c.Client.Create(t.Context(), named, client.DryRunAll))
}

type validatorWarnings []string

func (w *validatorWarnings) HandleWarningHeader(_ int, _, text string) { *w = append(*w, text) }

func issueValidatorCertificate(t *testing.T, dir string) (bundle []byte) {
	data, _, err := certs.Policy{Hosts: []string{"127.0.0.1"}, Lifetime: time.Hour}.Rotate(nil, time.Now())
	require.NoError(t, err)
	for _, name := range []string{certs.Key, certs.Certificate} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data[name], 0o600))
	}
	return data[certs.Bundle]
}

// startValidator returns the address of a ready validator.
func startValidator(t *testing.T, c *harness.Cluster, certDir string) string {
	root, err := sandbox.FindRoot()
	require.NoError(t, err)
	box := c.Sandbox("it runs the validator as a process")
	address, probes := box.ReserveAddress(), box.ReserveAddress()
	host, port, err := net.SplitHostPort(address)
	require.NoError(t, err)
	cmd := exec.Command(filepath.Join(root, "bin", harness.SSP.Name()), "template-validator",
		"--kubeconfig="+validatorKubeconfig(t, c), "--webhook-cert-dir="+certDir, "--tls-min-version=VersionTLS13",
		"--metrics-bind-address=0", "--webhook-host="+host, "--webhook-port="+port, "--health-probe-bind-address="+probes)
	cmd.Stderr = t.Output()
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		assert.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		assert.NoError(t, cmd.Wait())
	})
	c.Eventually(func(t *assert.CollectT) {
		response, err := http.Get("http://" + probes + "/readyz")
		require.NoError(t, err)
		assert.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusOK, response.StatusCode)
	})
	return address
}

// validatorKubeconfig acts as a user who has only the two permissions that the validator may count on.
func validatorKubeconfig(t *testing.T, c *harness.Cluster) string {
	const name = "validator-under-test"
	c.Create(&rbacv1.ClusterRole{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{"template.openshift.io"}, Resources: []string{"templates"}, Verbs: []string{"get"}},
			{APIGroups: []string{"kubevirt.io"}, Resources: []string{"virtualmachines"}, Verbs: []string{"list"}},
		},
	}, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: name}},
	})
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{name: {
			Server: c.Config.Host, TLSServerName: c.Config.ServerName, CertificateAuthorityData: c.Config.CAData,
		}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: c.Config.BearerToken, Impersonate: name}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path))
	return path
}

func registerValidator(c *harness.Cluster, address string, bundle []byte) {
	hook := func(kind, group string, operations ...admissionregistrationv1.OperationType) admissionregistrationv1.ValidatingWebhook {
		return admissionregistrationv1.ValidatingWebhook{
			Name:         kind + "-admission.ssp.kubevirt.io",
			ClientConfig: admissionregistrationv1.WebhookClientConfig{URL: new("https://" + address + "/" + kind + "-validate"), CABundle: bundle},
			Rules: []admissionregistrationv1.RuleWithOperations{{
				Operations: operations,
				Rule:       admissionregistrationv1.Rule{APIGroups: []string{group}, APIVersions: []string{"v1"}, Resources: []string{kind + "s"}},
			}},
			SideEffects:             new(admissionregistrationv1.SideEffectClassNone),
			AdmissionReviewVersions: []string{"v1"},
		}
	}
	c.Create(&admissionregistrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "validator-under-test"},
		Webhooks: []admissionregistrationv1.ValidatingWebhook{
			hook("virtualmachine", "kubevirt.io", admissionregistrationv1.Create, admissionregistrationv1.Update),
			hook("template", "template.openshift.io", admissionregistrationv1.Delete),
		},
	})
}
