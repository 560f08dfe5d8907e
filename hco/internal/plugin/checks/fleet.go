package checks

import (
	"cmp"
	"context"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/kube"
)

// observeFleet reads the machines only where a KubeVirt runs.
func (seen *Observation) observeFleet(ctx context.Context, o *observer) {
	seen.kubeVirt, seen.fleet.err = cluster.ObserveKubeVirt(ctx, o)
	if kube.IsAbsent(seen.fleet.err) {
		seen.fleet.err = nil
	}
	if seen.fleet.err == nil && seen.kubeVirt.Resource != nil {
		seen.fleet.err = o.ask(func() (err error) {
			seen.fleet.value, err = seen.kubeVirt.Fleet(ctx, o.client, cluster.AllMachines, cluster.PendingRestarts, cluster.FailedUpdates)
			return err
		})
	}
	seen.survey = seen.fleet.value.Survey(seen.kubeVirt.UpdateMethods())
}

func checkNodes(seen Observation) []Result {
	if seen.kubeVirt.Resource == nil || seen.fleet.err != nil { // The check of the machines says why.
		return nil
	}
	return append(seen.checkHandlers(), seen.resultsOf(seen.survey.Nodes, seen.survey.NodeTroubles)...)
}

// checkHandlers fails if virt-handler runs nowhere. KubeVirt says only that it is progressing, for however long.
func (seen Observation) checkHandlers() []Result {
	handlers := seen.kubeVirt
	handlers.Pods = handlers.Handlers()
	troubles := handlers.Troubles(seen.now)
	if len(troubles) == 0 {
		return nil
	}
	first, verdict := troubles[0], Warning
	if len(troubles) == len(handlers.Pods) {
		verdict = seen.stopsWorkloads()
	}
	return []Result{result(verdict, "virt-handler does not work on %d of %s, where no machine can start: %s", len(troubles), machines.Count(len(handlers.Pods), "node"), first).
		withFix("see why with: kubectl -n %s describe pod/%s", first.Pod.Namespace, first.Pod.Name)}
}

func checkMachines(seen Observation) []Result {
	switch {
	case seen.fleet.err != nil:
		return []Result{unread("the nodes and machines", seen.fleet.err)}
	case seen.kubeVirt.Resource == nil:
		return nil
	}
	return append(seen.checkEdit(), seen.resultsOf(seen.survey.Machines, seen.survey.MachineTroubles)...)
}

// resultsOf puts the count before the first trouble, so that it passes only if nothing is the matter.
func (seen Observation) resultsOf(count string, troubles []machines.Trouble) (results []Result) {
	if len(troubles) == 0 {
		return []Result{result(Passed, "%s", count)}
	}
	for i, trouble := range troubles {
		if i == 0 {
			trouble.Message = count + "; " + trouble.Message
		}
		verdict := Warning
		if trouble.Fails {
			verdict = seen.stopsWorkloads()
		}
		results = append(results, result(verdict, "%s", trouble.Message).withFix("%s", seen.wording.Text(trouble.Next)))
	}
	return results
}

// checkEdit holds what would be rendered against the KubeVirt that runs.
func (seen Observation) checkEdit() (results []Result) {
	running := seen.components[component.KubeVirtKind].value
	wanted, err := component.Named(component.KubeVirtKind).Render(seen.input)
	if err != nil || cmp.Or(running.Ours, running.Offered) == nil {
		return nil
	}
	fleet := seen.fleet.value
	outcomes := machines.Predict(fleet, machines.EditOf(seen.kubeVirt.Resource, wanted).Among(fleet.Nodes))
	if objection := machines.Objection(seen.input.HyperConverged, outcomes, true); objection.Found() {
		return []Result{result(Failed, "%s", objection.Message).withFix("%s", objection.Next)}
	}
	return machineResults("the HyperConverged", outcomes)
}

// checkBlockers names the machines for which a drain would wait for ever. The cluster's evictionStrategy says nothing of those that run.
func (seen Observation) checkBlockers() []Result {
	blocking := machines.Predict(seen.fleet.value, machines.Drain{}).With(machines.Blocks)
	if len(blocking) == 0 {
		return nil
	}
	return []Result{result(Warning, "'kubectl drain' would wait for ever for %s: %s", machines.Count(len(blocking), "machine"), blocking.Explained()).
		withFix("drain with the plugin, which can stop them and start them again: kubectl hco drain %s --stop --dry-run", blocking[0].Node)}
}
