package stack

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

var prometheusProgram = flag.String("prometheus", "", "The program of Prometheus, which TestPrometheus needs.")

func TestPrometheus(t *testing.T) {
	if *prometheusProgram == "" {
		t.Skip("run it with 'make test-alerts'")
	}
	s := newStack(t, harness.With(harness.HCO, harness.Args("--rollout-deadline=2s", "--failure-grace=1s")))
	box := s.Sandbox("Prometheus scrapes single processes")
	s.Serve(harness.ServiceMonitor, harness.PrometheusRule, harness.VirtualMachine)
	hc := the.HyperConverged()
	hc.Annotations = map[string]string{
		hcov1.AnnotationAlerts:     "KeelsonCDIOperatorDown=warning, HCOOperatorConditionsUnhealthy=off",
		hcov1.AnnotationRunbookURL: "https://wiki.example/keelson",
	}
	s.Create(hc)
	box.AddReplica(harness.HCO)

	targets := map[string][]string{"webhook": {s.startValidator(box)}}
	for _, op := range harness.Operators {
		for _, replica := range box.Replicas(op) {
			targets[op.Name()] = append(targets[op.Name()], strings.TrimSuffix(strings.TrimPrefix(replica.MetricsURL, "https://"), "/metrics"))
		}
	}
	p := s.startPrometheus(box, targets)

	t.Log("every pod is scraped, with the token and a verified certificate")
	p.waitFor(`sum(up) == 5`)

	t.Log("no validator ever becomes available here, so SSP's rollout is too long, and HCO is scraped while it is unready")
	p.waitFiring("KeelsonRolloutTooLong")
	p.waitFor(`max(keelson_operator_ready) == 0`)

	t.Log("an image's age is that in the status")
	s.backdateFirstImage(49 * time.Hour)
	assert.Contains(t, p.waitFiring("KeelsonGoldenImageStale").Annotations["summary"], "-image-cron is stale")

	t.Log("every query of the dashboard finds something")
	for _, query := range dashboardQueries(t) {
		p.waitFor(strings.ReplaceAll(query, "$__rate_interval", "1m"))
	}

	t.Log("a dead operator is reported, as the administrator has asked")
	for _, silent := range []string{"KeelsonOperatorDown", "KeelsonSSPOperatorDown", "KeelsonCDIOperatorDown", "HCOOperatorConditionsUnhealthy"} {
		assert.NotContains(t, p.firing(t), silent)
	}
	box.Kill(harness.CDI)
	box.Kill(harness.SSP)
	dead := p.waitFiring("KeelsonCDIOperatorDown")
	assert.Equal(t, map[string]string{"alertname": "KeelsonCDIOperatorDown", "severity": "warning", "namespace": harness.OperatorNamespace}, dead.Labels)
	assert.Equal(t, "https://wiki.example/keelson#keelsoncdioperatordown", dead.Annotations["runbook_url"])
	assert.Contains(t, dead.Annotations["description"], "no DataVolume")
	assert.Equal(t, "critical", p.waitFiring("KeelsonSSPOperatorDown").Labels["severity"])
	box.Kill(harness.HCO)
	p.waitFiring("KeelsonOperatorDown")
}

func (s stack) backdateFirstImage(age time.Duration) {
	s.Eventually(func(t *assert.CollectT) {
		hc := the.HyperConverged()
		require.NoError(t, s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(hc), hc))
		require.NotEmpty(t, hc.Status.DataImportCronTemplates)
		upToDate := hc.Status.DataImportCronTemplates[0].Status.Conditions
		require.Len(t, upToDate, 1)
		upToDate[0].LastTransitionTime = metav1.NewTime(time.Now().Add(-age))
		require.NoError(t, s.Client.Status().Update(s.t.Context(), hc))
	})
}

func dashboardQueries(t *testing.T) (queries []string) {
	content, err := os.ReadFile("../../hco/config/grafana/dashboard.json")
	require.NoError(t, err)
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal(content, &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	require.NotEmpty(t, queries)
	return queries
}

// startValidator does the kubelet's part for SSP's Deployment, and returns the address of the metrics.
func (s stack) startValidator(box harness.Sandbox) string {
	deployment := &appsv1.Deployment{ObjectMeta: the.OperatorObject("virt-template-validator")}
	s.WaitExists(deployment)
	pod, dir := deployment.Spec.Template.Spec, s.t.TempDir()
	account := &corev1.ServiceAccount{ObjectMeta: the.OperatorObject(pod.ServiceAccountName)}
	mounted := &corev1.Secret{ObjectMeta: the.OperatorObject(pod.Volumes[0].Secret.SecretName)}
	s.WaitExists(account, mounted)
	for name, content := range mounted.Data {
		require.NoError(s.t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}

	request := &authenticationv1.TokenRequest{}
	require.NoError(s.t, s.Client.SubResource("token").Create(s.t.Context(), account, request))
	kubeconfig, err := clientcmd.LoadFromFile(s.Kubeconfig())
	require.NoError(s.t, err)
	kubeconfig.AuthInfos[kubeconfig.Contexts[kubeconfig.CurrentContext].AuthInfo] = &clientcmdapi.AuthInfo{Token: request.Status.Token}
	require.NoError(s.t, clientcmd.WriteToFile(*kubeconfig, filepath.Join(dir, "kubeconfig")))

	address := box.ReserveAddress()
	host, port, err := net.SplitHostPort(box.ReserveAddress())
	require.NoError(s.t, err)
	cmd := exec.Command("../../bin/ssp-operator", append(pod.Containers[0].Args, "--kubeconfig="+filepath.Join(dir, "kubeconfig"), "--webhook-cert-dir="+dir,
		"--webhook-host="+host, "--webhook-port="+port, "--metrics-bind-address="+address, "--health-probe-bind-address=0")...)
	for _, env := range pod.Containers[0].Env {
		cmd.Env = append(cmd.Env, env.Name+"="+env.Value)
	}
	s.runUntilTheEnd(cmd)
	return address
}

func (s stack) runUntilTheEnd(cmd *exec.Cmd) {
	cmd.Stderr = s.t.Output()
	require.NoError(s.t, cmd.Start())
	s.t.Cleanup(func() {
		assert.NoError(s.t, cmd.Process.Kill())
		assert.ErrorContains(s.t, cmd.Wait(), "killed")
	})
}

// prometheus is a running server.
type prometheus struct {
	stack
	address string
}

// startPrometheus does the Prometheus operator's part. It is given the addresses of each container, since
// Kubernetes lists no endpoint on loopback.
func (s stack) startPrometheus(box harness.Sandbox, targets map[string][]string) prometheus {
	dir := s.t.TempDir()
	write := func(name string, content []byte) string {
		require.NoError(s.t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		return filepath.Join(dir, name)
	}
	encode := func(content any) []byte {
		encoded, err := json.Marshal(content)
		require.NoError(s.t, err)
		return encoded
	}
	type object = map[string]any

	var pods []object
	for container, addresses := range targets {
		for i, address := range addresses {
			pods = append(pods, object{"targets": []string{address}, "labels": object{"container": container, "pod": fmt.Sprint(container, "-", i)}})
		}
	}
	access := s.scrapeAccess()
	config := object{
		"global":     object{"scrape_interval": "500ms", "evaluation_interval": "500ms"},
		"rule_files": []string{write("rules.yaml", encode(object{"groups": s.alertsWithoutDelay()}))},
		"scrape_configs": []object{{
			"job_name": monitoringName, "scheme": access.scheme, "static_configs": pods,
			"authorization": object{"credentials": access.token},
			"tls_config":    object{"server_name": access.serverName, "ca_file": write("ca.crt", access.ca)},
		}},
	}
	p := prometheus{s, box.ReserveAddress()}
	s.runUntilTheEnd(exec.Command(*prometheusProgram, "--config.file="+write("prometheus.yaml", encode(config)),
		"--storage.tsdb.path="+filepath.Join(dir, "data"), "--web.listen-address="+p.address, "--log.level=warn"))
	return p
}

// alertsWithoutDelay returns the groups of the PrometheusRule. How long each alert waits is tested with promtool.
func (s stack) alertsWithoutDelay() []any {
	rules := harness.PrometheusRule.Object(harness.OperatorNamespace, monitoringName)
	s.WaitExists(rules)
	groups, _, err := unstructured.NestedSlice(rules.Object, "spec", "groups")
	require.NoError(s.t, err)
	for _, group := range groups {
		for _, rule := range group.(map[string]any)["rules"].([]any) {
			delete(rule.(map[string]any), "for")
		}
	}
	return groups
}

func (p prometheus) get(t require.TestingT, path string, data any) {
	response, err := http.Get("http://" + p.address + "/api/v1/" + path)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, "%s", body)
	require.NoError(t, json.Unmarshal(body, &struct{ Data any }{data}))
}

// waitFor waits until a query has a result.
func (p prometheus) waitFor(query string) {
	p.t.Helper()
	p.Eventually(func(t *assert.CollectT) {
		var answer struct{ Result []any }
		var targets struct {
			ActiveTargets []struct{ ScrapeURL, LastError string }
		}
		p.get(t, "query?query="+url.QueryEscape(query), &answer)
		p.get(t, "targets", &targets)
		assert.NotEmpty(t, answer.Result, "%s, with the targets %v", query, targets.ActiveTargets)
	})
}

type alert struct {
	State               string
	Labels, Annotations map[string]string
}

// firing returns the alerts by their names.
func (p prometheus) firing(t require.TestingT) map[string]alert {
	var answer struct{ Alerts []alert }
	p.get(t, "alerts", &answer)
	alerts := map[string]alert{}
	for _, a := range answer.Alerts {
		if a.State == "firing" {
			alerts[a.Labels["alertname"]] = a
		}
	}
	return alerts
}

func (p prometheus) waitFiring(name string) alert {
	p.t.Helper()
	p.Eventually(func(t *assert.CollectT) { assert.Contains(t, p.firing(t), name) })
	return p.firing(p.t)[name]
}
