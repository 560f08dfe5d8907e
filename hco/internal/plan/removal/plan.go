// Package removal takes a stack out of a cluster from outside, in whatever state its operators have left it.
package removal

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Options are what the user has allowed beyond the default.
type Options struct {
	RemoveWorkloads       bool
	DeleteGoldenNamespace bool
	// RemoveOperators also takes what Installer, the field manager of an install, has applied.
	RemoveOperators bool
	Installer       string
}

var (
	goldenNamespace = plan.Identity(kube.Namespace, "", sspv1.GoldenImagesNamespace)
	// registrations are the operators' own webhook configurations.
	registrations = plan.Named(upstream.ValidatingKind, "", cluster.OperatorNames()...)
)

// Query returns what the plan needs.
func (o Options) Query(namespace string) cluster.Query {
	named := append(plan.Inventory{goldenNamespace, plan.Identity(kube.Namespace, "", namespace)}, registrations...)
	return cluster.Query{Namespace: namespace, Parts: []cluster.Part{
		cluster.ReadOperators, cluster.ReadHyperConverged, cluster.ReadResources, cluster.ReadOwned, named.Read(),
		cluster.If(o.protectsWorkloads, cluster.ReadWorkloads),
		cluster.If(func(cluster.Snapshot) bool { return o.RemoveOperators }, o.readInstalled),
	}}
}

// Plan is Steps behind the Guard, which is asked in each round since a workload may appear at any time.
func (o Options) Plan(s cluster.Snapshot) []plan.Step {
	steps := o.Steps(s)
	if err := Guard(s); err != nil && len(steps) > 0 {
		return plan.Stop(err)
	}
	return steps
}

// protectsWorkloads is false once all of ours is gone, since nothing is then left to take a workload along.
func (o Options) protectsWorkloads(s cluster.Snapshot) bool {
	return !o.RemoveWorkloads && (s.HyperConverged != nil || len(s.Owned.Components) > 0 || len(s.Owned.Objects) > 0)
}

// Guard refuses to destroy the workloads that the query has looked for.
func Guard(s cluster.Snapshot) error {
	if len(s.Workloads) > 0 {
		return plan.Refuse("workloads exist: %s; delete them, or give --remove-workloads", s.Workloads)
	}
	return nil
}

// Steps returns all that remains to be done. An operator that is running does its own part, and so is never fought.
func (o Options) Steps(s cluster.Snapshot) (steps []plan.Step) {
	p := planner{s, o}
	for _, registration := range registrations.In(s) {
		if operator := registration.GetName(); !s.Operators[operator].Deployed && !p.isRunning(operator) {
			steps = append(steps, deletion(registration)...)
		}
	}
	steps = append(steps, inTurn(p.stack(), p.goldenNamespace())...)
	return inTurn(steps, p.operators(steps))
}

type planner struct {
	cluster.Snapshot
	Options
}

func (p planner) stack() []plan.Step {
	var components []plan.Step
	cleanUps := slices.Concat(p.ssp(), p.cdi())
	for _, c := range p.Owned.Components {
		components = append(components, p.leaveTo(cluster.HCO, p.request(c))...)
		// The operator of any other finalizer has a clean-up that we cannot do.
		cleanUps = append(cleanUps, waitForOthers(c, p.ourFinalizers(c)...)...)
	}
	return inTurn(p.request(p.HyperConverged), components, cleanUps, p.hco(), waitForOthers(p.HyperConverged, hcov1.Finalizer))
}

func (p planner) goldenNamespace() []plan.Step {
	namespace := p.Find(goldenNamespace)
	switch {
	case !p.DeleteGoldenNamespace || namespace == nil || p.Owned.HasForeign("SSP"):
		return nil
	case kube.Deleting(namespace) || namespace.GetAnnotations()[ownership.UninstallAnnotation] == "true":
		return deletion(namespace)
	}
	return inTurn(announce(namespace), deletion(namespace))
}

// request asks for the deletion of a resource, and first lifts its guard if the user has said so.
func (p planner) request(obj *unstructured.Unstructured) (steps []plan.Step) {
	if obj == nil {
		return nil
	}
	isComponent := obj != p.HyperConverged
	if p.RemoveWorkloads && (!isComponent || component.Named(obj.GetKind()).GuardsWorkloads) {
		steps = allowRemoval(obj)
	}
	if isComponent && component.Named(obj.GetKind()).Operator != "" && !ownership.IsUninstall(obj) {
		steps = inTurn(steps, announce(obj))
	}
	if !kube.Deleting(obj) {
		steps = inTurn(steps, deletion(obj))
	}
	return steps
}

func (p planner) hco() []plan.Step {
	cleanUp := deletion(p.ownedBy(cluster.HCO)...)
	if namespace := p.Find(plan.Identity(kube.Namespace, "", p.Namespace)); namespace != nil {
		cleanUp = append(cleanUp, edit(verbUnlabel, namespace, func(obj client.Object) { monitoring.UnlabelNamespace(obj) })...)
	}
	kept := p.Owned.TakenOver
	cleanUp = append(cleanUp, inTurn(deletion(kept.Extras...), deletion(kept.Backup...), deletion(kept.Permission...))...)
	return p.leaveTo(cluster.HCO, inTurn(cleanUp, release(p.HyperConverged, hcov1.Finalizer)))
}

func (p planner) ssp() []plan.Step {
	if p.Owned.HasForeign("SSP") { // What is deployed is now that one's.
		return p.cleanUpAndRelease("SSP")
	}
	// The validator's webhook fails closed, and a cron would make its DataSource again.
	var first, rest []client.Object
	for _, obj := range p.ownedBy(cluster.SSP) {
		if plan.Is(obj, upstream.ValidatingKind) || plan.Is(obj, crons.Kind) {
			first = append(first, obj)
		} else {
			rest = append(rest, obj)
		}
	}
	return p.cleanUpAndRelease("SSP", p.applyRetention(first), deletion(first...), deletion(rest...), deletion(p.disposableSnapshots()...))
}

// disposableSnapshots returns the imports that no DataVolume takes along. CDI deletes them only with their cron, and only while it runs.
// One that is being deleted is left to the storage, which may take long.
func (p planner) disposableSnapshots() []client.Object {
	return slices.DeleteFunc(slices.Clone(p.Owned.DisposableImports), func(obj client.Object) bool {
		return !plan.Is(obj, kube.VolumeSnapshot) || kube.Deleting(obj)
	})
}

// applyRetention does SSP's part for the crons among the objects that are about to be deleted.
func (p planner) applyRetention(doomed []client.Object) (steps []plan.Step) {
	for _, part := range p.Owned.DisposableImports {
		isItsCron := func(cron client.Object) bool {
			return !kube.Deleting(cron) && cron.GetNamespace() == part.GetNamespace() && cron.GetName() == part.GetLabels()[cdiv1.LabelDataImportCron]
		}
		if slices.ContainsFunc(doomed, isItsCron) {
			steps = append(steps, edit(verbMarkForCleanUp, part, func(obj client.Object) {
				obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{cdiv1.LabelDataImportCronCleanup: "true"}))
			})...)
		}
	}
	return steps
}

func (p planner) cdi() []plan.Step {
	if !p.Owned.RemovesStub() {
		return p.cleanUpAndRelease("CDI")
	}
	strategy := api.BlockUninstallIfWorkloadsExist
	if p.RemoveWorkloads {
		strategy = api.RemoveWorkloads
	}
	// Claims come first: once their DataVolumes go with the CRD, the garbage collector may take any of them.
	var claims []plan.Step
	for _, pvc := range p.Owned.Claims {
		switch fate := provenance.FateOf(pvc, true, strategy); {
		case fate == provenance.Deleted && !kube.Deleting(pvc):
			claims = append(claims, deletion(pvc)...)
		case fate == provenance.Released:
			claims = append(claims, edit(verbKeep, pvc, func(obj client.Object) { obj.SetOwnerReferences(provenance.OtherOwners(obj)) })...)
		}
	}
	return p.cleanUpAndRelease("CDI", claims, deletion(p.ownedBy(cluster.CDI)...))
}

// cleanUpAndRelease ends a clean-up with the removal of our finalizer from the component's resource.
// An operator cleans up only under that finalizer, so nothing is left to it once the finalizer is gone.
func (p planner) cleanUpAndRelease(kind string, stages ...[]plan.Step) []plan.Step {
	var releases []plan.Step
	for _, c := range p.Owned.Components {
		if c.GetKind() == kind {
			releases = append(releases, release(c, p.ourFinalizers(c)...)...)
		}
	}
	if len(releases) == 0 {
		return inTurn(stages...)
	}
	return p.leaveTo(component.Named(kind).Operator, inTurn(append(stages, releases)...))
}

// ourFinalizers returns those of a component whose clean-up we can do.
func (p planner) ourFinalizers(c *unstructured.Unstructured) []string {
	switch {
	case c.GetKind() == "SSP":
		return []string{sspv1.Finalizer, sspv1.LegacyFinalizer}
	case c.GetKind() == "CDI" && p.Owned.Stub:
		return []string{cdiv1.Finalizer}
	}
	return nil
}

func (p planner) ownedBy(operator string) []client.Object {
	return slices.DeleteFunc(slices.Clone(p.Owned.Objects), func(obj client.Object) bool { return cluster.OwnerOf(obj) != operator })
}

// leaveTo gives the steps to an operator, if that is running and has a resource to act on.
func (p planner) leaveTo(operator string, steps []plan.Step) []plan.Step {
	isIdle := operator == cluster.HCO && len(release(p.HyperConverged, hcov1.Finalizer)) == 0
	if isIdle || !p.isRunning(operator) {
		return steps
	}
	for i := range steps {
		steps[i].Note += " (left to " + operator + ")"
		steps[i].Writes, steps[i].Awaits = nil, steps[i].String()
	}
	return steps
}

// isRunning is false for an operator that says that it cannot work, such as one that has lost its permissions.
func (p planner) isRunning(operator string) bool {
	op := p.Operators[operator]
	return op.State == cluster.Running && op.Trouble == "" || op.State == cluster.Unknown
}
