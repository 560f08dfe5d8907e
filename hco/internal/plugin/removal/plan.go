package removal

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/operator/monitoring"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/shared/api"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Options are what the user has allowed beyond the default.
type Options struct {
	RemoveWorkloads       bool
	DeleteGoldenNamespace bool
}

// Plan returns all that remains to be done. The steps that are Ready can be taken at once; then it is time to look again.
//
// An operator that is running does its own part, and so is never fought.
func Plan(s State, opts Options) []Step {
	p := planner{State: s, Options: opts}
	var steps []Step
	for _, registration := range s.Registrations {
		if op := s.Operators[registration.GetName()]; !op.Deployed && !p.isRunning(registration.GetName()) {
			steps = append(steps, deletion(registration)...)
		}
	}
	stack := p.stack()
	if opts.DeleteGoldenNamespace && s.GoldenNamespace != nil && !s.NeedsGoldenNamespace() {
		stack = inTurn(stack, announcement(s.GoldenNamespace), deletion(s.GoldenNamespace))
	}
	return append(steps, stack...)
}

type planner struct {
	State
	Options
}

func (p planner) stack() []Step {
	var components []Step
	for _, c := range p.Components {
		components = append(components, p.leaveTo(operators.HCO, p.request(c))...)
	}
	cleanUps := slices.Concat(p.ssp(), p.cdi())
	for _, c := range p.Components {
		// The operator of any other finalizer has a clean-up that we cannot do.
		cleanUps = append(cleanUps, waitForOthers(c, p.finalizersOn(c)...)...)
	}
	takenOver := inTurn(deletions(p.TakenOver.Extras), deletions(p.TakenOver.Backup), deletions(p.TakenOver.Permission))
	hco := inTurn(slices.Concat(p.deleteOwned(operators.HCO), p.unlabel(), takenOver), release(p.HyperConverged, hcov1.Finalizer))

	return inTurn(
		p.request(p.HyperConverged), components, cleanUps, p.leaveTo(operators.HCO, hco), waitForOthers(p.HyperConverged, hcov1.Finalizer),
	)
}

func (p planner) unlabel() []Step {
	if p.OperatorNamespace == nil || !monitoring.HasLabelled(p.OperatorNamespace) {
		return nil
	}
	return []Step{{Verb: Unlabel, Object: p.OperatorNamespace, Ready: true}}
}

// request asks for the deletion of a resource, and first lifts its guard if the user has said so.
func (p planner) request(obj *unstructured.Unstructured) []Step {
	if obj == nil {
		return nil
	}
	var steps []Step
	guards := obj == p.HyperConverged || slices.ContainsFunc(component.All, func(c component.Component) bool { return c.Kind == obj.GetKind() && c.GuardsWorkloads })
	if strategy, _, _ := unstructured.NestedString(obj.Object, strategyPath(obj)...); p.RemoveWorkloads && guards && strategy != string(api.RemoveWorkloads) {
		steps = []Step{{Verb: AllowRemoval, Object: obj, Ready: true}}
	}
	if obj != p.HyperConverged && component.Named(obj.GetKind()).Operator != "" && !ownership.IsUninstall(obj) {
		steps = inTurn(steps, []Step{{Verb: AnnounceUninstall, Object: obj, Ready: true}})
	}
	if obj.GetDeletionTimestamp() == nil {
		steps = inTurn(steps, deletion(obj))
	}
	return steps
}

func (p planner) ssp() []Step {
	if p.hasForeign("SSP") { // What is deployed is now that one's.
		return p.byOperatorOf("SSP", operators.SSP)
	}
	// The validator's webhook fails closed, and a cron would make its DataSource again.
	var first, rest []Step
	for _, step := range p.deleteOwned(operators.SSP) {
		if kind := kindOf(step.Object); kind == webhooksKind.Kind || kind == "DataImportCron" {
			first = append(first, step)
		} else {
			rest = append(rest, step)
		}
	}
	return p.byOperatorOf("SSP", operators.SSP, p.applyRetention(first), first, rest)
}

// applyRetention does SSP's part for the crons among the deletions.
func (p planner) applyRetention(planned []Step) (steps []Step) {
	for _, part := range p.DisposableImports {
		isItsCron := func(s Step) bool {
			return s.Verb == Delete && s.Object.GetNamespace() == part.GetNamespace() && s.Object.GetName() == part.GetLabels()[cdiv1.LabelDataImportCron]
		}
		if part.GetLabels()[cdiv1.LabelDataImportCronCleanup] != "true" && slices.ContainsFunc(planned, isItsCron) {
			steps = append(steps, Step{Verb: MarkForCleanUp, Object: part, Ready: true})
		}
	}
	return steps
}

func (p planner) cdi() []Step {
	if !p.removesStub() {
		return p.byOperatorOf("CDI", operators.CDI)
	}
	strategy := api.BlockUninstallIfWorkloadsExist
	if p.RemoveWorkloads {
		strategy = api.RemoveWorkloads
	}
	// Claims come first: once their DataVolumes go with the CRD, the garbage collector may take any of them.
	var claims []Step
	for _, pvc := range p.Claims {
		switch fate := provenance.FateOf(pvc, true, strategy); {
		case fate == provenance.Deleted && pvc.GetDeletionTimestamp() == nil:
			claims = append(claims, deletion(pvc)...)
		case fate == provenance.Released:
			claims = append(claims, Step{Verb: Keep, Object: pvc, Ready: true})
		}
	}
	return p.byOperatorOf("CDI", operators.CDI, claims, p.deleteOwned(operators.CDI))
}

// byOperatorOf ends a clean-up with the release of the component. Without that, its operator is idle even if it runs.
func (p planner) byOperatorOf(kind, operator string, stages ...[]Step) []Step {
	var releases []Step
	for _, c := range p.Components {
		if c.GetKind() == kind {
			releases = append(releases, release(c, p.finalizersOn(c)...)...)
		}
	}
	if len(releases) == 0 {
		return inTurn(stages...)
	}
	return p.leaveTo(operator, inTurn(append(stages, releases)...))
}

// finalizersOn returns those whose clean-up we can do.
func (p planner) finalizersOn(c client.Object) []string {
	switch kind := kindOf(c); {
	case kind == "SSP":
		return []string{sspv1.Finalizer, sspv1.LegacyFinalizer}
	case kind == "CDI" && p.Stub:
		return []string{cdiv1.Finalizer}
	}
	return nil
}

func (p planner) deleteOwned(operator string) (steps []Step) {
	for _, obj := range p.Owned {
		if ownerOf(obj) == operator {
			steps = append(steps, deletion(obj)...)
		}
	}
	return steps
}

// leaveTo gives the steps to an operator, if that is running and has a resource to act on.
func (p planner) leaveTo(operator string, steps []Step) []Step {
	if p.isRunning(operator) && (operator != operators.HCO || len(release(p.HyperConverged, hcov1.Finalizer)) > 0) {
		for i := range steps {
			steps[i].Ready, steps[i].By = false, operator
		}
	}
	return steps
}

// isRunning is false for an operator that says that it cannot work, such as one that has lost its permissions.
func (p planner) isRunning(operator string) bool {
	op := p.Operators[operator]
	return op.State == operators.Running && op.Trouble == "" || op.State == operators.Unknown
}
