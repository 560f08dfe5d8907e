package stack

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

const (
	monitoringName      = "keelson-monitoring"
	openShiftMonitoring = "openshift.io/cluster-monitoring"
)

// scrapeAccess is what the ServiceMonitor gives Prometheus.
type scrapeAccess struct {
	scheme, token, serverName string
	ca                        []byte
}

// scrapeAccess resolves the ServiceMonitor's one endpoint, which may name no file and skip no check.
func (s stack) scrapeAccess() scrapeAccess {
	s.t.Helper()
	monitor := harness.ServiceMonitor.Object(harness.OperatorNamespace, monitoringName)
	s.WaitExists(monitor)
	var endpoints [1]struct {
		Port          string `json:"port"`
		Scheme        string `json:"scheme"`
		Authorization struct {
			Credentials corev1.SecretKeySelector `json:"credentials"`
		} `json:"authorization"`
		TLS struct {
			ServerName string `json:"serverName"`
			CA         struct {
				Secret corev1.SecretKeySelector `json:"secret"`
			} `json:"ca"`
		} `json:"tlsConfig"`
	}
	stored, _, _ := unstructured.NestedSlice(monitor.Object, "spec", "endpoints")
	require.Len(s.t, stored, len(endpoints))
	encoded, err := json.Marshal(stored)
	require.NoError(s.t, err)
	require.NoError(s.t, yaml.UnmarshalStrict(encoded, &endpoints))

	resolve := func(ref corev1.SecretKeySelector) []byte {
		secret := &corev1.Secret{ObjectMeta: the.OperatorObject(ref.Name)}
		s.WaitExists(secret)
		return secret.Data[ref.Key]
	}
	e := endpoints[0]
	return scrapeAccess{e.Scheme, string(resolve(e.Authorization.Credentials)), e.TLS.ServerName, resolve(e.TLS.CA.Secret)}
}

// scrape verifies the server only if the access has a CA.
func scrape(t require.TestingT, replica *harness.Replica, access scrapeAccess) (int, string) {
	trust := &tls.Config{ServerName: access.serverName, RootCAs: x509.NewCertPool()}
	trust.InsecureSkipVerify = access.ca == nil
	trust.RootCAs.AppendCertsFromPEM(access.ca)
	req, err := http.NewRequest(http.MethodGet, replica.MetricsURL, nil)
	require.NoError(t, err)
	req.Header.Set("Authorization", "Bearer "+access.token)
	response, err := (&http.Transport{TLSClientConfig: trust, DisableKeepAlives: true}).RoundTrip(req)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(body)
}

func TestMonitoring(t *testing.T) {
	s := newStack(t)
	box := s.Sandbox("it scrapes single processes, and reads their logs")
	s.install()

	t.Log("only those who may read /metrics get them")
	account, request := &corev1.ServiceAccount{ObjectMeta: named("default", "prometheus")}, &authenticationv1.TokenRequest{}
	s.Create(account)
	require.NoError(t, s.Client.SubResource("token").Create(t.Context(), account, request))
	for token, want := range map[string]int{"": http.StatusUnauthorized, "made-up": http.StatusUnauthorized, request.Status.Token: http.StatusForbidden} {
		for _, op := range harness.Operators {
			status, _ := scrape(t, box.Replicas(op)[0], scrapeAccess{token: token})
			assert.Equal(t, want, status, op)
		}
	}
	s.CreateYAML(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: prometheus}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:monitoring"}
subjects: [{kind: ServiceAccount, namespace: default, name: prometheus}]`)
	access := scrapeAccess{token: request.Status.Token}
	waitMetrics := func(patterns ...string) {
		t.Helper()
		s.Eventually(func(t *assert.CollectT) {
			var all string
			for _, op := range harness.Operators {
				status, body := scrape(t, box.Replicas(op)[0], access)
				require.Equal(t, http.StatusOK, status)
				all += body
			}
			for _, pattern := range patterns {
				assert.True(t, regexp.MustCompile("(?m)^"+pattern).MatchString(all), "no metric matches %s", pattern)
			}
		})
	}
	waitMetrics(`keelson_operator_ready 1`)

	t.Log("the objects come with their kinds, and every metric of a rule is served")
	s.Serve(harness.ServiceMonitor, harness.PrometheusRule)
	service := &corev1.Service{ObjectMeta: named(harness.OperatorNamespace, monitoringName)}
	monitor, rules := harness.ServiceMonitor.Object(service.Namespace, monitoringName), harness.PrometheusRule.Object(service.Namespace, monitoringName)
	secret, role, binding := &corev1.Secret{ObjectMeta: service.ObjectMeta}, &rbacv1.Role{ObjectMeta: service.ObjectMeta}, &rbacv1.RoleBinding{ObjectMeta: service.ObjectMeta}
	s.WaitExists(service, monitor, rules, secret, role, binding)
	assert.True(t, service.Spec.PublishNotReadyAddresses)
	access = s.scrapeAccess()
	spec, err := json.Marshal(rules.Object["spec"])
	require.NoError(t, err)
	used := regexp.MustCompile(`(keelson|kubevirt)_\w+`).FindAllString(string(spec), -1)
	require.NotEmpty(t, used)
	// These are KubeVirt's, a recording rule's, or served only with several architectures.
	others := regexp.MustCompile(`^kubevirt_(vm_|node_|hco_operator_health|hyperconverged_|hco_dataimportcrontemplate_)`)
	for _, name := range slices.DeleteFunc(used, others.MatchString) {
		waitMetrics(name + `[ {]`)
	}
	waitMetrics(`keelson_component_healthy{component="SSP"} 1`, `kubevirt_hco_system_health_status 0`, `keelson_operator_ready 1`,
		`keelson_condition{type="ReconcileComplete"} 1`, `keelson_pending_deletion_seconds 0`, `kubevirt_ssp_operator_reconcile_succeeded 1`)

	t.Log("kube-prometheus may discover the pods")
	s.waitDiscoverer("monitoring")
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: harness.OperatorNamespace}}
	s.Get(namespace)
	assert.NotContains(t, namespace.Labels, openShiftMonitoring)

	t.Log("on OpenShift its own Prometheus may, and is told to unless an administrator says no")
	s.Serve(harness.OpenShiftClusterVersion)
	s.waitDiscoverer("openshift-monitoring")
	s.waitMonitoringLabel("true")
	s.Patch(namespace, `{metadata: {labels: {`+openShiftMonitoring+`: "false"}}}`)
	s.Settle()
	s.waitMonitoringLabel("false")
	s.Patch(namespace, `{metadata: {labels: {`+openShiftMonitoring+`: null}}}`)
	s.waitMonitoringLabel("true")

	t.Log("the ServiceMonitor of the last release is brought up to date, and deleting the Secret withdraws the token")
	s.Patch(monitor, `{spec: {endpoints: [{port: metrics, scheme: https, bearerTokenFile: /token, tlsConfig: {insecureSkipVerify: true}}]}}`)
	s.Delete(secret)
	s.Settle()
	withdrawn := access.token
	access = s.scrapeAccess()
	waitMetrics(`keelson_operator_ready 1`)
	status, _ := scrape(t, box.Replicas(harness.HCO)[0], scrapeAccess{token: withdrawn})
	assert.Equal(t, http.StatusUnauthorized, status)

	t.Log("an alert is changed or turned off on the HyperConverged")
	s.annotate(the.HyperConverged(), hcov1.AnnotationAlerts, "KeelsonOperatorDown=info,KubeVirtCRModified=off")
	harness.WaitFor(s.Cluster, rules, func(t *assert.CollectT, rules *unstructured.Unstructured) {
		spec, err := json.Marshal(rules.Object["spec"])
		require.NoError(t, err)
		assert.NotContains(t, string(spec), "KubeVirtCRModified")
		assert.Regexp(t, `"alert":"KeelsonOperatorDown"[^}]*}[^}]*"severity":"info"`, string(spec))
	})
	for annotation, problem := range map[string]string{
		hcov1.AnnotationAlerts: "the severity must be critical, warning, info or off", hcov1.AnnotationRunbookURL: hcov1.AnnotationRunbookURL,
	} {
		typo := mergePatch(fmt.Sprintf(`{"metadata": {"annotations": {%q: "KeelsonOperatorDown=of"}}}`, annotation))
		s.waitRefused(func() error { return s.Client.Patch(t.Context(), the.HyperConverged(), typo, client.DryRunAll) }, problem)
	}

	t.Log("at rest nothing is written or logged")
	logs := func() (all string) {
		for _, op := range harness.Operators {
			log, err := os.ReadFile(box.Replicas(op)[0].LogPath())
			require.NoError(t, err)
			all += string(log)
		}
		return all
	}
	s.Settle()
	before := logs()
	s.AssertQuietSince(s.Mark(), the.HyperConverged(), the.SSP(), the.CDI(), rules, monitor, service, secret, role, binding, namespace)
	assert.Equal(t, before, logs())

	t.Log("the metrics follow faults")
	fight, stop := context.WithCancel(t.Context())
	over := make(chan error, 1)
	go func() { over <- s.TakeLabelBack(fight, the.CDI()) }()
	waitMetrics(`keelson_contested_fields{writer="hco"} 1`, `kubevirt_hco_out_of_band_modifications_total{component_name="cdi/`+hcov1.CDIName+`"} ([3-9]|\d\d)`,
		`keelson_contested_fields{writer="cdi-crds"} 0`, `keelson_contested_fields{writer="certificate"} 0`)
	stop()
	require.NoError(t, <-over)
	s.Withdraw(harness.ServiceMonitor)
	s.WaitGone(service, secret, role, binding)
	access = scrapeAccess{token: request.Status.Token}

	t.Log("the alerts last as long as the uninstall")
	release := s.hold(the.SSP())
	s.Delete(the.HyperConverged())
	waitMetrics(`keelson_pending_deletion_seconds [1-9]`, `keelson_component_healthy{component="SSP"} 0`, `kubevirt_hco_system_health_status 2`)
	s.AssertUntouched(rules)
	release()
	s.AssertNothingLeft()
	s.waitMonitoringLabel("")
	waitMetrics(`kubevirt_hco_hyperconverged_cr_exists 0`)
}

// waitDiscoverer waits until, of the two usual Prometheus servers, only the one in the namespace can find our pods.
func (s stack) waitDiscoverer(namespace string) {
	s.t.Helper()
	s.Eventually(func(t *assert.CollectT) {
		for _, home := range []string{"monitoring", "openshift-monitoring"} {
			for resource, group := range map[string]string{"services": "", "pods": "", "endpoints": "", "endpointslices": "discovery.k8s.io"} {
				for _, verb := range []string{"list", "watch"} {
					review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
						User:               "system:serviceaccount:" + home + ":prometheus-k8s",
						ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: harness.OperatorNamespace, Verb: verb, Group: group, Resource: resource},
					}}
					require.NoError(t, s.Client.Create(s.t.Context(), review))
					require.Equal(t, home == namespace, review.Status.Allowed, "%s may %s %s", home, verb, resource)
				}
			}
		}
	})
}

func (s stack) waitMonitoringLabel(value string) {
	s.t.Helper()
	harness.WaitFor(s.Cluster, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: harness.OperatorNamespace}}, func(t *assert.CollectT, namespace *corev1.Namespace) {
		assert.Equal(t, value, namespace.Labels[openShiftMonitoring])
	})
}

func TestTheAlertsGoEvenAfterALongBlockAndAPassingFault(t *testing.T) {
	s := installed(t, harness.NoWebhooks(), harness.With(harness.HCO, harness.Args("--deletion-timeout=20s", "--webhook-cert-lifetime=12s")))
	s.Serve(harness.ServiceMonitor, harness.PrometheusRule)
	rules := harness.PrometheusRule.Object(harness.OperatorNamespace, monitoringName)
	s.WaitExists(rules)

	t.Log("a mistake that gets past the webhook is named, and is no fault of the stack")
	s.annotate(the.HyperConverged(), hcov1.AnnotationAlerts, "KeelsonDown=off")
	s.waitUntil(is(hcov1.ConditionMonitoringReady, no, hcov1.AnnotationAlerts, `Unsupported value: "KeelsonDown"`), is(complete, yes), is(degraded, no))
	s.AssertUntouched(rules)

	t.Log("with no event, the certificate of the metrics rotates and the token stays")
	first := s.scrapeAccess()
	s.Poll("a rotation", func() bool { return !bytes.Equal(first.ca, s.scrapeAccess().ca) })
	assert.Equal(t, first.token, s.scrapeAccess().token)

	volume, _ := s.usersVolume()
	s.Delete(the.HyperConverged())
	lift := s.refuse(rule("monitoring.coreos.com", "prometheusrules", "DELETE"), "true", "not now", func() error {
		return s.Client.Delete(t.Context(), rules, client.DryRunAll)
	})
	s.waitUntil(is(complete, no, "UninstallBlocked"), func(t assert.TestingT, hc *hcov1.HyperConverged) {
		assert.Greater(t, time.Since(hc.DeletionTimestamp.Time), 22*time.Second)
	})

	s.Delete(volume)
	s.waitUntil(is(hcov1.ConditionMonitoringReady, no, "not now"))
	lift()
	s.AssertNothingLeft()
}
