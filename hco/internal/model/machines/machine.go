// Package machines says what is the matter with the virtual machines, and what a change would do to each.
// It goes by what a running instance has, since each keeps the settings that it started with.
package machines

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

// Fleet is the nodes, and some or all of the machines. Its lists are shared, and must not be changed.
type Fleet struct {
	Nodes    []Node
	Machines []Machine
	// AwaitRestart are the VirtualMachines with an edit that only a restart applies.
	AwaitRestart []types.NamespacedName
	// FailedUpdates says, for some machines, why KubeVirt's attempt to move them onto its launcher has failed.
	FailedUpdates map[types.NamespacedName]string
}

// Machine is a VirtualMachineInstance.
type Machine struct {
	types.NamespacedName
	UID   types.UID
	Phase Phase
	// Node is "" until it has been given one.
	Node string
	// Unscheduled is the scheduler's reason if it finds no node.
	Unscheduled string
	// Stopping means that it is being deleted.
	Stopping bool
	// Owner is the kind of its controller, or "" if it has none.
	Owner string

	Migratable bool
	// WhyPinned is KubeVirt's reason if it cannot migrate.
	WhyPinned string
	Eviction  Eviction
	// Evicted means that KubeVirt has been asked to move it off its node.
	Evicted   bool
	Migration Migration

	// Launcher is the image of its pod, and Outdated means that a new machine would get another.
	Launcher string
	Outdated bool
	// Ephemeral means that a stop discards what it has written to one of its disks.
	Ephemeral bool
	Needs     Needs
	// RunStrategy is that of its VirtualMachine. It is "" unless that has been read.
	RunStrategy RunStrategy
}

// Phase is that of a VirtualMachineInstance.
type Phase string

// The phases that matter here.
const (
	Running   Phase = "Running"
	Succeeded Phase = "Succeeded"
	Failed    Phase = "Failed"
)

// Eviction is what KubeVirt does when a machine's pod is evicted. With any other value, the machine stops.
type Eviction string

// The eviction strategies that keep a machine running.
const (
	Migrate           Eviction = "LiveMigrate"
	MigrateIfPossible Eviction = "LiveMigrateIfPossible"
	External          Eviction = "External"
)

// RunStrategy says when a VirtualMachine has an instance.
type RunStrategy string

// The run strategies that matter here.
const (
	Always         RunStrategy = "Always"
	Manual         RunStrategy = "Manual"
	RerunOnFailure RunStrategy = "RerunOnFailure"
	Once           RunStrategy = "Once"
	Halted         RunStrategy = "Halted"
)

// VirtualMachineKind is the Owner of most machines.
const VirtualMachineKind = "VirtualMachine"

// Migration is a machine's latest.
type Migration struct {
	Target string
	// Active is set until it has ended, and Failure says why if it has ended badly.
	Active  bool
	Failure string
}

// Needs are what a node must offer a machine. All but Placement is empty unless its pod has been read.
type Needs struct {
	Placement api.NodePlacement
	// SameCPU are the labels that a node needs to take it while it runs, but not to boot it.
	SameCPU  map[string]string
	Requests Resources
	Volumes  []Volume
}

// Volume is a disk that only some nodes can reach.
type Volume struct {
	Claim string
	Nodes *corev1.NodeSelector
}

// HasEnded reports whether the guest has shut down or failed.
func (m *Machine) HasEnded() bool { return m.Phase == Succeeded || m.Phase == Failed }

// IsPlaced reports whether it occupies a node.
func (m *Machine) IsPlaced() bool { return m.Node != "" && !m.HasEnded() }

// Names lists the first few of some machines, and counts the rest.
func Names[List ~[]T, T fmt.Stringer](all List) string { return summarize(all, T.String) }

func summarize[List ~[]T, T any](all List, describe func(T) string) string {
	texts := make([]string, len(all))
	for i, each := range all[:min(len(all), conditions.Summarized)] {
		texts[i] = describe(each)
	}
	return conditions.Summarize(texts)
}

// Count puts a number before "machine" or another noun, as English does.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
