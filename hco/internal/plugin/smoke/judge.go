package smoke

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/conditions"
)

// seen is the test's objects. One that does not exist is empty.
type seen struct{ machine, instance, volume, migration *unstructured.Unstructured }

func statusOf(obj *unstructured.Unstructured, path ...string) string {
	text, _, _ := unstructured.NestedString(obj.Object, append([]string{"status"}, path...)...)
	return text
}

func (s seen) node() string { return statusOf(s.instance, "nodeName") }

// whyNotRunning is nil once the machine runs. It quotes KubeVirt and CDI.
func (s seen) whyNotRunning() error {
	switch phase := statusOf(s.instance, "phase"); phase {
	case "Running":
		if conditions.IsTrue(conditions.Of(s.instance), "Paused") {
			return errors.New(withCause("the machine is paused", s.instance, "Paused"))
		}
		return nil
	case "Failed", "Succeeded":
		return plan.Refuse("%s", withCause("the machine has ended as "+phase, s.instance, "Synchronized"))
	}
	phase := statusOf(s.volume, "phase")
	if s.volume.GetUID() != "" && !slices.Contains([]string{"Succeeded", "WaitForFirstConsumer", "PendingPopulation"}, phase) {
		progress := strings.TrimPrefix(statusOf(s.volume, "progress"), "N/A")
		return errors.New(withCause(strings.TrimSpace("the disk is "+cmp.Or(phase, "new")+" "+progress), s.volume, "Running", "Bound"))
	}
	failure := conditions.Find(conditions.Of(s.machine), "Failure").Message
	if strings.Contains(failure, "not authorized") && strings.Contains(failure, "insufficient permissions") {
		return plan.Refuse("the image's namespace does not let others clone it: %s", failure)
	}
	state := "the machine is " + cmp.Or(statusOf(s.machine, "printableStatus"), "new")
	return errors.New(withCause(state, s.machine, "Failure", "PodScheduled", "Synchronized", "Ready"))
}

// whyNotMigratable is a refusal, since waiting changes nothing about a machine's disks.
func (s seen) whyNotMigratable() error {
	if conditions.Find(conditions.Of(s.instance), "LiveMigratable").Status == metav1.ConditionFalse {
		return plan.Refuse("%s", withCause("the machine cannot migrate", s.instance, "LiveMigratable"))
	}
	return nil
}

// whyNotMigrated is nil once the machine runs on another node than the given one.
func (s seen) whyNotMigrated(from string) error {
	switch phase := statusOf(s.migration, "phase"); {
	case phase == "Failed":
		return plan.Refuse("the migration has failed: %s", cmp.Or(statusOf(s.migration, "migrationState", "failureReason"),
			statusOf(s.instance, "migrationState", "failureReason"), "KubeVirt gives no reason; is there a second node for it?"))
	case phase != "Succeeded":
		return fmt.Errorf("the migration is %s", cmp.Or(phase, "new"))
	case s.node() == from:
		return fmt.Errorf("the machine is still on %s", from)
	}
	return s.whyNotRunning()
}

// withCause adds the message of the first of the conditions that has one.
func withCause(state string, obj *unstructured.Unstructured, conditionTypes ...string) string {
	for _, conditionType := range conditionTypes {
		if message := conditions.Find(conditions.Of(obj), conditionType).Message; message != "" {
			return state + ": " + message
		}
	}
	return state
}
