package harness

import (
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
)

// mainController names the controller of each operator's own resource.
var mainController = map[Operator]string{HCO: "hyperconverged", SSP: "ssp", CDI: "installer"}

// Metric scrapes a replica as the administrator, and sums the series that begin with the given pattern.
func (s Sandbox) Metric(replica *Replica, pattern string) float64 {
	s.c.t.Helper()
	return s.c.metric(replica, pattern)
}

func (c *Cluster) metric(replica *Replica, pattern string) (sum float64) {
	c.t.Helper()
	config := rest.CopyConfig(c.Config)
	config.TLSClientConfig = rest.TLSClientConfig{Insecure: true} // Nobody has signed the operator's certificate.
	scraper, err := rest.HTTPClientFor(config)
	require.NoError(c.t, err)
	defer scraper.CloseIdleConnections()
	var text []byte
	c.Eventually(func(t *assert.CollectT) {
		response, err := scraper.Get(replica.MetricsURL)
		require.NoError(t, err)
		defer response.Body.Close()
		text, err = io.ReadAll(response.Body)
		require.NoError(t, err)
		require.Equal(t, http.StatusOK, response.StatusCode, string(text))
	})
	for _, series := range regexp.MustCompile(`(?m)^`+pattern+`\S* (\S+)$`).FindAllSubmatch(text, -1) {
		value, err := strconv.ParseFloat(string(series[1]), 64)
		require.NoError(c.t, err)
		sum += value
	}
	return sum
}

// Passes returns how many the running replicas of an operator have made over its own resource.
func (s Sandbox) Passes(op Operator) int { return s.backend.passes(op) }

func (b *sandboxBackend) passes(op Operator) (count int) {
	for _, replica := range b.running(op) {
		count += int(b.c.metric(replica, `controller_runtime_reconcile_total\{controller="`+mainController[op]+`"`))
	}
	return count
}

func (b *sandboxBackend) awaitPass(op Operator, nudge func()) {
	before := b.passes(op)
	nudge()
	b.c.Poll("a pass of "+op.Name(), func() bool { return b.passes(op) > before })
}

// awaitPass waits until a pod is at work, since the API server's proxy takes no token to its metrics.
func (b *kindBackend) awaitPass(op Operator, nudge func()) {
	atWork := regexp.MustCompile(`"Starting workers".*"controller":"` + mainController[op] + `"`)
	b.c.Poll(op.Name()+" to be at work", func() bool {
		pods, _ := b.podsOf(b.c.ctx, op)
		return slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
			log, _ := b.api.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{}).DoRaw(b.c.ctx)
			return atWork.Match(log)
		})
	})
	nudge()
}
