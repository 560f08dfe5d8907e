package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// TestTheWholeJob gives the builds their clusters in turn, so that a change in the machine's speed hits both.
func TestTheWholeJob(t *testing.T) {
	tb := newTable(t)
	for range *rounds {
		for _, b := range builds {
			tb.onNewCluster(b, func(m meter) {
				m.firstInstall()
				m.atRest()
				m.repairs()
				m.reportCount("Reads and watches to uninstall", m.CostOf(func() { m.report("Seconds to uninstall", m.uninstall()) }).Where(isRead))
			})
		}
	}
}

func isRead(e harness.Entry) bool { return e.Verb == "get" || e.Verb == "list" || e.Verb == "watch" }

func (m meter) firstInstall() {
	start := m.CostOf(m.start)
	install := m.CostOf(func() {
		before := m.serverCPU()
		m.report("Seconds from create to Available", m.install(the.HyperConverged()))
		m.report("CPU seconds from start to Available", m.cpu(measured...))
		m.report("CPU seconds of the API server for the install", m.serverCPU()-before)
	})
	m.reportCount("Reads and watches from start to Available", slices.Concat(start, install).Where(isRead))
	m.reportCount("Writes to install", install.Where(harness.Entry.IsWrite))
	m.reportCount("Objects made", install.Creations())
}

func (m meter) atRest() {
	m.reportCount("Requests at rest", m.CostOf(func() { m.reportMemory("At rest", harness.Operators...) }))

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: m.Namespace()}}
	m.Settle()
	m.reportCount("Requests for 40 edits of an unrelated namespace", m.CostOf(func() {
		for i := range 40 {
			m.Patch(namespace, fmt.Sprintf(`{metadata: {annotations: {example.com/edit: "%d"}}}`, i))
			time.Sleep(50 * time.Millisecond) // Quicker edits would share a pass.
		}
	}))

	restart := m.CostOf(m.restart)
	m.reportCount("Reads and watches after a restart", restart.Where(isRead))
	m.reportCount("Writes after a restart", restart.Where(harness.Entry.IsWrite))
}

func (m meter) repairs() {
	kubeVirt := harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName)
	m.report("Seconds to repair KubeVirt's spec", m.timeUntil(kubeVirt, func() { m.Patch(kubeVirt, `{spec: {imageTag: by-hand}}`) },
		func(seen *unstructured.Unstructured) bool {
			_, isEdited, _ := unstructured.NestedString(seen.Object, "spec", "imageTag")
			return !isEdited
		}))
	m.Settle()
	m.report("Seconds to repair a deleted Role", m.repairRole())
	m.Settle()
}

func TestAHundredInstalls(t *testing.T) {
	newTable(t).onNewCluster(current, func(m meter) {
		m.start()
		for round := 1; round <= 100; round++ {
			m.install(the.HyperConverged())
			if round == 10 || round == 50 || round == 100 {
				m.build = fmt.Sprintf("install %d", round)
				m.reportMemory("At rest", harness.Operators...)
				for _, op := range harness.Operators {
					m.report("Goroutines of "+op.Name(), m.goroutines(op))
				}
				m.report("Watches on the API server", m.watches())
			}
			m.uninstall()
		}
	})
}
