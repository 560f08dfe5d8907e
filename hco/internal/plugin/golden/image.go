// Package golden finds the golden images that can be cloned and those that wait for their deletion, and has CDI poll their sources.
package golden

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// DataSourceKind is that of the objects by which virtual machines name an image.
var DataSourceKind = kube.NewKind(cdiv1.GroupVersion, "DataSource")

// Image is a golden image, by the DataSource that virtual machines name.
type Image struct {
	DataSource client.ObjectKey
	// template is the one that imports it. It is zero for a DataSource that the user fills.
	template hcov1.DataImportCronTemplateStatus
	// lag says why its import is not current. It is zero if that is.
	lag health.CronState
}

// Of returns the images that a HyperConverged imports.
func Of(hc *hcov1.HyperConverged) (images []Image) {
	for _, template := range health.AllImages(hc.Status) {
		image := Image{template: template, DataSource: client.ObjectKey{
			Namespace: cmp.Or(template.Namespace, sspv1.GoldenImagesNamespace), Name: api.OrZero(template.Spec).ManagedDataSource,
		}}
		switch c := meta.FindStatusCondition(template.Status.Conditions, hcov1.ConditionUpToDate); {
		case c == nil:
			image.lag = health.CronState{Reason: "NotReported", Message: "HCO has not reported on it yet"}
		case c.Status != metav1.ConditionTrue && c.Reason != health.ReasonNoCron: // With no cron, a PVC of the user's may provide it.
			image.lag = health.CronState{Reason: c.Reason, Message: c.Message, Next: template.Status.Next}
		}
		images = append(images, image)
	}
	return images
}

func (i Image) isCalled(name string) bool {
	return i.DataSource.Name == name || i.template.Name == name
}

func noSuchImage(name string, images []Image) error {
	var names []string
	for _, image := range images {
		names = append(names, image.DataSource.Name)
	}
	return plan.Refuse("there is no golden image %q; those that are imported: %s", name, cmp.Or(conditions.Summarize(names), "none"))
}

// readReported returns the HyperConverged once its status is about its spec.
func readReported(ctx context.Context, c client.Reader, namespace string) (stored.HyperConverged, error) {
	hc, err := stored.Get(ctx, c, stored.Key(namespace))
	switch {
	case kube.IsAbsent(err):
		return hc, plan.Refuse("there is no HyperConverged in the namespace %s", namespace)
	case err == nil && hc.Status.ObservedGeneration != hc.Generation:
		return hc, Pending{errors.New("HCO has not reported on the current spec")}
	}
	return hc, err
}

// patience is how long a cause must be seen to last. CDI takes a moment to notice a fix that was made just before the wait.
const patience = 2 * time.Second

// Waiter is for one wait, and must be asked again and again.
type Waiter struct {
	// hopelessSince is when each image was first seen with a cause that cannot pass.
	hopelessSince map[string]time.Time
}

// NewWaiter returns one that has seen nothing yet.
func NewWaiter() Waiter { return Waiter{map[string]time.Time{}} }

// Await returns the DataSource of the image that has this name, or whose template has. Until the image's import is over,
// its error says what it waits for. That is a [plan.Refusal] if there is no such image, or if no wait would mend it.
func (w Waiter) Await(ctx context.Context, c client.Reader, namespace, name string) (client.ObjectKey, error) {
	hc, err := readReported(ctx, c, namespace)
	if err != nil {
		return client.ObjectKey{}, err
	}
	images := Of(hc.HyperConverged)
	if i := slices.IndexFunc(images, func(image Image) bool { return image.isCalled(name) }); i >= 0 {
		if err := w.onceItLasts(name, images[i].refuseHopeless(ctx, c, hc)); err != nil {
			return client.ObjectKey{}, err
		}
		return images[i].DataSource, images[i].Check(ctx, c)
	}

	own := Image{DataSource: client.ObjectKey{Namespace: sspv1.GoldenImagesNamespace, Name: name}}
	err = own.Check(ctx, c)
	if !errors.Is(err, errNoDataSource) {
		return own.DataSource, err
	}
	return client.ObjectKey{}, noSuchImage(name, images)
}

// onceItLasts holds a refusal back until it has been given for long enough.
func (w Waiter) onceItLasts(name string, err error) error {
	if !plan.IsRefusal(err) {
		delete(w.hopelessSince, name)
		return err
	}
	w.hopelessSince[name] = cmp.Or(w.hopelessSince[name], time.Now())
	if time.Since(w.hopelessSince[name]) < patience {
		return nil
	}
	return err
}

// refuseHopeless asks the crons too, since the status may still tell of a cause that an edit or a poll has just mended.
func (i Image) refuseHopeless(ctx context.Context, c client.Reader, hc stored.HyperConverged) error {
	state := i.lag
	if !health.CannotPass(state.Reason) || cronsLag(hc) {
		return nil
	}
	if health.IsNotDeployed(state.Reason) {
		return plan.Refuse("%s cannot be imported: %s\nnext: correct that, or remove its template", i.DataSource.Name, describeLag(state))
	}
	live := health.Crons{States: map[client.ObjectKey]health.CronState{}}
	for _, key := range health.CronsOf(i.template) {
		cron := crons.Kind.Empty()
		found, err := kube.Get(ctx, c, crons.Kind, key, cron)
		if err != nil {
			return err
		}
		if found {
			live.States[key] = crons.Judge(cron)
		}
	}
	state = live.StateOfImage(i.template)
	if !health.CannotPass(state.Reason) {
		return nil
	}
	return plan.Refuse("%s cannot be imported: %s\nnext: %s", i.DataSource.Name, describeLag(state), hc.Wording().Text(state.Next))
}

// cronsLag reports whether SSP has yet to make the crons of the current spec. It may be Progressing for its validator too.
func cronsLag(hc stored.HyperConverged) bool {
	ssp := health.StoredLine(hc.Status, sspv1.Owner.Parent.Kind)
	behind := []finding.Reason{health.ReasonCreating, health.ReasonSilent, health.ReasonBehind, finding.Conflict, finding.Removing, "WaitingForCDI"}
	return ssp.State == hcov1.ComponentProgressing && slices.Contains(behind, finding.Reason(ssp.Reason))
}

func describeLag(state health.CronState) string {
	return strings.TrimSuffix(state.Reason+": "+state.Message, ": ")
}

// Pending is the error of an image that the cluster says is not ready.
type Pending struct{ error }

func (p Pending) Unwrap() error { return p.error }

var errNoDataSource = errors.New("it has no DataSource yet")

// Check returns nil if the image is imported, and can be cloned.
func (i Image) Check(ctx context.Context, c client.Reader) error {
	if i.lag.Next != "" {
		return Pending{fmt.Errorf("%s is not imported yet: %s; next: %s", i.DataSource.Name, describeLag(i.lag), i.lag.Next)}
	}
	if i.lag.Reason != "" {
		return Pending{fmt.Errorf("%s is not imported yet: %s", i.DataSource.Name, describeLag(i.lag))}
	}
	source := DataSourceKind.Empty()
	err := c.Get(ctx, i.DataSource, source)
	if kube.IsAbsent(err) {
		return Pending{fmt.Errorf("%s: %w", i.DataSource.Name, errNoDataSource)}
	}
	if err != nil {
		return err
	}
	if ready := conditions.Find(conditions.Of(source), cdiv1.ConditionReady); ready.Status != metav1.ConditionTrue {
		return Pending{fmt.Errorf("DataSource %s is not ready: %s", i.DataSource, cmp.Or(ready.Message, ready.Reason, "CDI has not reported on it yet"))}
	}
	return nil
}
