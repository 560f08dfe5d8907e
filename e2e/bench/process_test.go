package bench

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"keelson.dev/e2e/internal/harness"
)

// number returns the sum of the numbers that the pattern's group matches.
func (m meter) number(text []byte, pattern string) (sum float64) {
	matches := regexp.MustCompile(pattern).FindAllSubmatch(text, -1)
	require.NotEmpty(m.t, matches, pattern)
	for _, match := range matches {
		value, err := strconv.ParseFloat(string(match[1]), 64)
		require.NoError(m.t, err)
		sum += value
	}
	return sum
}

func (m meter) readProc(op harness.Operator, file string) []byte {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", m.box.Replicas(op)[0].PID(), file))
	require.NoError(m.t, err)
	return text
}

// memory returns an operator's anonymous memory in MiB.
func (m meter) memory(op harness.Operator) float64 {
	return m.number(m.readProc(op, "status"), `RssAnon:\s+(\d+) kB`) / 1024
}

// cpu returns the seconds that the operators have used since they started.
func (m meter) cpu(ops ...harness.Operator) (seconds float64) {
	const ticksPerSecond = 100
	for _, op := range ops {
		stat := m.readProc(op, "stat")
		seconds += (m.number(stat, `^(?:\S+ ){13}(\d+)`) + m.number(stat, `^(?:\S+ ){14}(\d+)`)) / ticksPerSecond
	}
	return seconds
}

func (m meter) serverCPU() float64 {
	return m.number(m.scrape(m.Config, m.Config.Host+"/metrics"), `(?m)^process_cpu_seconds_total (\S+)`)
}

func (m meter) goroutines(op harness.Operator) float64 {
	return m.box.Metric(m.box.Replicas(op)[0], "go_goroutines")
}

// watches counts those that are open on the API server, whoever has opened them.
func (m meter) watches() float64 {
	return m.number(m.scrape(m.Config, m.Config.Host+"/metrics"), `(?m)^apiserver_longrunning_requests\{.*verb="WATCH".*\} (\S+)`)
}

func (m meter) scrape(config *rest.Config, url string) []byte {
	scraper, err := rest.HTTPClientFor(config)
	require.NoError(m.t, err)
	defer scraper.CloseIdleConnections()
	response, err := scraper.Get(url)
	require.NoError(m.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(m.t, err)
	return text
}
