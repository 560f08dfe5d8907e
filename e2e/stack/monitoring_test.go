package stack

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

const monitoringName = "keelson-monitoring"

// scrape asks as the ServiceMonitor tells Prometheus to.
func scrape(t require.TestingT, replica *harness.Replica, token string) (int, string) {
	req, err := http.NewRequest(http.MethodGet, replica.MetricsURL, nil)
	require.NoError(t, err)
	req.Header.Set("Authorization", "Bearer "+token)
	response, err := (&http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}).RoundTrip(req)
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
			status, _ := scrape(t, box.Replicas(op)[0], token)
			assert.Equal(t, want, status, op)
		}
	}
	s.CreateYAML(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: prometheus}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:monitoring"}
subjects: [{kind: ServiceAccount, namespace: default, name: prometheus}]`)
	waitMetrics := func(patterns ...string) {
		t.Helper()
		s.Eventually(func(t *assert.CollectT) {
			var all string
			for _, op := range harness.Operators {
				status, body := scrape(t, box.Replicas(op)[0], request.Status.Token)
				require.Equal(t, http.StatusOK, status)
				all += body
			}
			for _, pattern := range patterns {
				assert.True(t, regexp.MustCompile("(?m)^"+pattern).MatchString(all), "no metric matches %s", pattern)
			}
		})
	}

	t.Log("the objects come with their kinds, and every metric of a rule is served")
	s.Serve(harness.ServiceMonitor, harness.PrometheusRule)
	service := &corev1.Service{ObjectMeta: named(harness.OperatorNamespace, monitoringName)}
	monitor, rules := harness.ServiceMonitor.Object(service.Namespace, monitoringName), harness.PrometheusRule.Object(service.Namespace, monitoringName)
	s.WaitExists(service, monitor, rules)
	spec, err := json.Marshal(rules.Object["spec"])
	require.NoError(t, err)
	used := regexp.MustCompile(`(keelson|kubevirt)_\w+`).FindAllString(string(spec), -1)
	require.NotEmpty(t, used)
	for _, name := range used {
		waitMetrics(name + `[ {]`)
	}
	page, err := os.ReadFile("../../docs/troubleshooting.md")
	require.NoError(t, err)
	for _, alert := range regexp.MustCompile(`"alert":"(\w+)"`).FindAllSubmatch(spec, -1) {
		assert.Contains(t, string(page), "## "+string(alert[1])+"\n")
	}
	waitMetrics(`keelson_component_healthy{component="SSP"} 1`, `kubevirt_hco_system_health_status 0`, `keelson_operator_ready 1`,
		`keelson_condition{type="ReconcileComplete"} 1`, `keelson_pending_deletion_seconds 0`, `kubevirt_ssp_operator_reconcile_succeeded 1`)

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
	s.AssertQuietSince(s.Mark(), the.HyperConverged(), the.SSP(), the.CDI(), rules, monitor, service)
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
	s.WaitGone(service)

	t.Log("the alerts last as long as the uninstall")
	release := s.hold(the.SSP())
	s.Delete(the.HyperConverged())
	waitMetrics(`keelson_pending_deletion_seconds [1-9]`, `keelson_component_healthy{component="SSP"} 0`, `kubevirt_hco_system_health_status 2`)
	s.AssertUntouched(rules)
	release()
	s.AssertNothingLeft()
	waitMetrics(`kubevirt_hco_hyperconverged_cr_exists 0`)
}

func TestTheAlertsGoEvenAfterALongBlockAndAPassingFault(t *testing.T) {
	s := installed(t, harness.NoWebhooks(), harness.With(harness.HCO, harness.Args("--deletion-timeout=20s")))
	s.Serve(harness.PrometheusRule)
	rules := harness.PrometheusRule.Object(harness.OperatorNamespace, monitoringName)
	s.WaitExists(rules)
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
