package install

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/preview"
)

// Query returns what Steps needs.
func (p *Plan) Query() cluster.Query {
	parts := []cluster.Part{cluster.ReadOperators, cluster.ReadPeers}
	for _, each := range p.parts {
		parts = append(parts, each.Objects.Read())
	}
	// Until the operators run, a kind of theirs may not answer, and that must not keep them from being installed.
	operatorsRun := func(s cluster.Snapshot) bool { return p.awaitOperators(s) == nil }
	parts = append(parts, cluster.If(operatorsRun, cluster.ReadHyperConverged, cluster.ReadResources, cluster.ReadRendering, cluster.ReadHandOvers))
	return cluster.Query{Namespace: p.options.Namespace, Parts: parts}
}

// Steps returns what remains of the plan.
func (p *Plan) Steps(s cluster.Snapshot) (steps []plan.Step) {
	for _, each := range p.parts {
		step := each.Step(each.what, s)
		step.Once = each.what
		steps = append(steps, step)
	}
	steps = append(steps, plan.Step{What: "Wait for the operators"}.Until(p.awaitOperators(s)))
	if p.settings != nil {
		steps = append(steps, p.settings(s))
	}
	if p.settings != nil && p.before.HyperConverged != nil {
		steps = append(steps, plan.Step{What: "Wait until hco-operator has seen it"}.Until(awaitEdit(s)))
	}
	if slices.ContainsFunc(component.All, func(c component.Component) bool { return p.before.Resources[c.Kind].Offered != nil }) {
		steps = append(steps, plan.Step{What: "Hand your own components over"}.Until(awaitHandOvers(s)))
	}
	return steps
}

// awaitOperators names the cause if a pod cannot start, which is most often an image that cannot be pulled.
func (p *Plan) awaitOperators(s cluster.Snapshot) error {
	if err := s.NotRunning(p.options.operators()...); err != nil {
		return err
	}
	for _, peer := range p.peers {
		if found := s.Peers[peer.Kind]; found != nil && found.State != cluster.Running {
			return fmt.Errorf("%s is not running: %s", found.Deployment, found.Why)
		}
	}
	for _, each := range p.parts {
		if err := each.Rollout(s); err != nil {
			return err
		}
	}
	return nil
}

// awaitEdit keeps the status from before an edit from passing for its outcome. An annotation moves no generation.
func awaitEdit(s cluster.Snapshot) error {
	if !meta.IsStatusConditionTrue(s.Decoded().Status.Conditions, hcov1.ConditionReady) {
		return nil // The wait for health tells what it is doing.
	}
	changes, err := preview.Changes(s.Rendering)
	for _, change := range changes {
		if change.Before != nil && change.After != nil && !reflect.DeepEqual(preview.Spec(change.Before), preview.Spec(change.After)) {
			return fmt.Errorf("%s is not updated yet", change.Kind)
		}
	}
	return err
}

// awaitHandOvers ends the run at once if a component that its user has offered would lose settings, since no wait would mend that.
func awaitHandOvers(s cluster.Snapshot) error {
	var refusals []string
	for _, handOver := range s.HandOvers {
		if !handOver.Saved && !history.IsSkipped(s.Decoded()) {
			return fmt.Errorf("hco-operator has not saved the spec of %s yet", handOver.Kind)
		}
		if handOver.Loss.Found() {
			refusals = append(refusals, handOver.Loss.Message+"\nnext: "+handOver.Loss.Next)
		}
	}
	if len(refusals) > 0 {
		return plan.Refuse("%s", strings.Join(refusals, "\n"))
	}
	return nil
}
