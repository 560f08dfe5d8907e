package chaos

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/ownership"
)

// mishaps are what an administrator gets out of by doing as 'kubectl hco status' says.
func mishaps() []step {
	return []step{
		{"an administrator runs each next step that status prints", func(s *search) { s.followAdvice() }},
		{"the HyperConverged is deleted by mistake, and the administrator follows the advice", (*search).deleteByMistake},
		{"a hand-written KubeVirt is handed over", (*search).handOver},
	}
}

// diagnosis is the part of 'status -o json' that an administrator acts on.
type diagnosis struct {
	Problems []struct{ Next string }
	Children []diagnosis
}

// printedCommand ends where the prose goes on.
var printedCommand = regexp.MustCompile(`kubectl [^;]+?(\. |, |;|$)`)

func (d diagnosis) commands() (commands []string) {
	for _, problem := range d.Problems {
		for _, command := range printedCommand.FindAllString(problem.Next, -1) {
			commands = append(commands, strings.TrimRight(command, ".,; "))
		}
	}
	for _, child := range d.Children {
		commands = append(commands, child.commands()...)
	}
	return commands
}

// followAdvice runs each command as printed, and answers every question with yes.
func (s *search) followAdvice() {
	var root diagnosis
	status := s.Plugin("", "status", "-o", "json")
	if json.Unmarshal([]byte(status.Stdout), &root) != nil {
		s.skip("status has no answer: " + status.Stderr)
		return
	}
	for _, command := range slices.Compact(root.commands()) {
		// Advice may be to download a manifest. The proxy keeps that on loopback, where nothing listens.
		output := s.box.Shell("export HTTPS_PROXY=127.0.0.1:1; yes | " + command)
		s.record(fmt.Sprintf("  %s: exit status %d %s", command, output.Status, strings.TrimSpace(output.Stderr)))
	}
}

// deleteByMistake gets past the webhook, and is stopped by a machine. Nothing but the advice brings the stack back.
func (s *search) deleteByMistake() {
	s.judge()
	machine := s.deleteOverAMachine()
	s.must(func() error {
		_, err := s.healthy()
		if err != nil {
			s.followAdvice()
		}
		return err
	})
	require.NoError(s.t, s.intact(machine))
	s.Delete(machine)
}

// handOver replaces HCO's KubeVirt with one that has a setting of the user's, for which the HyperConverged has no field.
func (s *search) handOver() {
	s.judge()
	theirs := s.Unstructured(kubeVirtTarget.new())
	theirs.Object["spec"] = map[string]any{"monitorAccount": s.newName()}
	s.settings = append(s.settings, setting{fmt.Sprint("the KubeVirt with ", theirs.Object["spec"]), theirs.DeepCopy()})
	theirs.SetAnnotations(map[string]string{ownership.AdoptAnnotation: "true"})

	s.box.Kill(harness.HCO)
	s.Discard(kubeVirtTarget.new())
	s.WaitGone(kubeVirtTarget.new())
	s.Create(theirs)
	s.start(harness.HCO)
	s.must(func() error {
		hc := the.HyperConverged()
		if err := s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(hc), hc); err != nil {
			return err
		}
		if said := fmt.Sprint(hc.Status.Components); !strings.Contains(said, "monitorAccount") {
			return fmt.Errorf("the setting that the hand-over would drop is not named: %s", said)
		}
		return nil
	})
	s.followAdvice()
	s.try(func() error {
		return s.Client.Patch(s.t.Context(), theirs, s.MergePatch(`{metadata: {annotations: {keelson.dev/drop-settings: "true"}}}`))
	})
}
