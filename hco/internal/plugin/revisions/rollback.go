package revisions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
)

// Rollback restores a revision. Its errors may be a [plan.Refusal].
type Rollback struct {
	History history.List
	// HyperConverged is nil if there is none.
	HyperConverged *unstructured.Unstructured

	client    *cluster.Client
	namespace string
	servesV1  bool
}

// Plan is what a rollback would do. It is also the schema of -o json.
type Plan struct {
	Revision int64 `json:"revision"`
	// Diff is a unified diff of the HyperConverged's settings. It is "" if that has them already.
	Diff string `json:"diff"`
	preview.Report
	Warnings []string `json:"warnings,omitempty"`
}

// Observe reads what a rollback in a namespace starts from.
func Observe(ctx context.Context, c *cluster.Client, namespace string) (r Rollback, err error) {
	r = Rollback{client: c, namespace: namespace}
	crd, err := kube.Definition(ctx, c, stored.Kind)
	switch {
	case err != nil:
		return r, err
	case crd == nil:
		return r, plan.Refuse("the CRD %s is missing: run 'kubectl hco install' first", hcov1.CRDName)
	}
	if r.servesV1, err = c.Serves(stored.KindV1); err != nil {
		return r, err
	}
	if r.HyperConverged, err = r.load(ctx); err != nil {
		return r, err
	}
	r.History, err = history.Store{Reader: c, Namespace: namespace}.List(ctx)
	return r, err
}

// load reads the HyperConverged in the version that its users write, so that no field gets owners in both.
func (r Rollback) load(ctx context.Context) (*unstructured.Unstructured, error) {
	hc, err := stored.FindInUsersVersion(ctx, r.client, stored.Key(r.namespace), component.Owner.FieldManager)
	if hc != nil && kube.Deleting(hc) {
		return nil, plan.Refuse("the HyperConverged is being deleted; %s", health.CallOff(hc))
	}
	return hc, err
}

// Preview writes nothing.
func (r Rollback) Preview(ctx context.Context, target history.Revision) (Plan, error) {
	if !target.IsOf(history.HyperConverged) {
		return Plan{}, plan.Refuse("revision %d is the spec of a %s, which HCO writes from the HyperConverged: "+
			"see it with 'kubectl hco history %[1]d', and put its settings there", target.Number, target.Settings.GetKind())
	}
	p := Plan{Revision: target.Number, Report: preview.Report{Changes: []preview.Outcome{}}}
	if r.HyperConverged != nil && target.Holds(r.HyperConverged) {
		return p, nil
	}
	restored, err := r.write(ctx, target, true)
	if err != nil {
		return p, err
	}
	var before *unstructured.Unstructured
	if r.HyperConverged != nil {
		before = history.SettingsOf(r.HyperConverged)
	}
	if p.Diff, err = Diff(before, target.In(r.servesV1)); err != nil {
		return p, err
	}

	hc := stored.Decode(restored)
	report, err := preview.ReportOn(ctx, r.client, hc, func(string) bool { return true })
	if err != nil { // A broken component must not keep anyone from the settings that worked.
		report.Notes = append(report.Notes, "not every change can be shown: "+hc.Wording().Text(err.Error()))
	}
	p.Changes, p.Notes, p.Warnings = append(p.Changes, report.Changes...), report.Notes, r.warnings(ctx, target, hc)
	return p, nil
}

func (r Rollback) warnings(ctx context.Context, target history.Revision, restored stored.HyperConverged) (warnings []string) {
	tool := target.ManagedBy
	if r.HyperConverged != nil {
		tool = gitops.Installer(r.HyperConverged)
	}
	if tool != "" {
		warnings = append(warnings, fmt.Sprintf("%s applies the HyperConverged, and will undo this when it next does: "+
			"make the same change in %s too", tool, gitops.SourceOf(tool)))
	}
	wasGuarded := r.HyperConverged == nil || component.WorkloadsBlockDeletion(stored.Decode(r.HyperConverged).HyperConverged)
	if wasGuarded && !component.WorkloadsBlockDeletion(restored.HyperConverged) {
		warnings = append(warnings, "its uninstallStrategy is RemoveWorkloads, so a deletion of the HyperConverged would destroy virtual machines and their disks")
	}
	for _, each := range pause.InForce(restored, cluster.Now(ctx)) {
		warnings = append(warnings, each.String()+", so changes to it wait")
	}
	return warnings
}

// Restore first saves the settings that it replaces, so that it can be taken back even if hco-operator is down.
func (r Rollback) Restore(ctx context.Context, target history.Revision) error {
	if r.HyperConverged != nil {
		if err := history.Save(ctx, r.client, r.HyperConverged); err != nil {
			return plan.Refuse("%w", err)
		}
	}
	_, err := r.write(ctx, target, false)
	return err
}

// outlastReports is patient, since hco-operator reports many times in a row after the edit that is to be undone.
var outlastReports = wait.Backoff{Steps: 100, Duration: 50 * time.Millisecond, Jitter: 1}

// write returns what the API server has made of the restored HyperConverged. It replaces no other settings than those that were observed.
func (r Rollback) write(ctx context.Context, target history.Revision, dryRun bool) (restored *unstructured.Unstructured, err error) {
	var to client.Client = r.client
	if dryRun {
		to = client.NewDryRunClient(to)
	}
	err = retry.RetryOnConflict(outlastReports, func() error {
		hc, err := r.load(ctx)
		switch {
		case err != nil:
			return err
		case hc == nil && r.HyperConverged == nil:
			restored = target.In(r.servesV1).DeepCopy()
			restored.SetNamespace(r.namespace)
			return to.Create(ctx, restored)
		case hc != nil && r.HyperConverged != nil && history.Digest(hc) == history.Digest(r.HyperConverged):
			if convert.IsV1(target.In(r.servesV1)) { // A write in v1beta1 would add that version's defaults.
				hc = convert.ToV1(hc)
			}
			restored = history.Restore(hc, target.Settings)
			return to.Update(ctx, restored)
		}
		return plan.Refuse("someone has just changed the HyperConverged, so nothing was restored: run this again")
	})
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
		return nil, plan.Refuse("revision %d is refused: %w", target.Number, err)
	}
	return restored, err
}

// Text puts the warnings last, where they are seen. It is safe to print.
func (p Plan) Text() string {
	parts := []string{cmp.Or(terminal.Lines(p.Diff), fmt.Sprintf("The HyperConverged has the settings of revision %d already.\n", p.Revision))}
	if components := p.Report.Text(); components != "" {
		parts = append(parts, components)
	}
	text := strings.Join(parts, "\n")
	for _, note := range p.Notes {
		text += "note: " + terminal.Text(note) + "\n"
	}
	for _, warning := range p.Warnings {
		text += "warning: " + terminal.Text(warning) + "\n"
	}
	return text
}
