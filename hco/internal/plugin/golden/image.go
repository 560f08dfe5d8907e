// Package golden finds the golden images that can be cloned, and those that wait for their deletion.
package golden

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// DataSourceKind is that of the objects by which virtual machines name an image.
var DataSourceKind = kube.NewKind(cdiv1.GroupVersion, "DataSource")

// Image is a golden image, by the DataSource that virtual machines name.
type Image struct {
	DataSource client.ObjectKey
	// template is the name of the cron template that imports it, or "" for a DataSource that the user fills.
	template string
	// lag says why its import is not current.
	lag string
}

// Of returns the images that a HyperConverged imports.
func Of(hc *hcov1.HyperConverged) (images []Image) {
	for _, template := range hc.Status.DataImportCronTemplates {
		image := Image{template: template.Name, DataSource: client.ObjectKey{
			Namespace: cmp.Or(template.Namespace, sspv1.GoldenImagesNamespace), Name: api.OrZero(template.Spec).ManagedDataSource,
		}}
		switch c := meta.FindStatusCondition(template.Status.Conditions, hcov1.ConditionUpToDate); {
		case c == nil:
			image.lag = "HCO has not reported on it yet"
		case c.Status != metav1.ConditionTrue && c.Reason != health.ReasonNoCron: // With no cron, a PVC of the user's may provide it.
			image.lag = c.Reason + ": " + c.Message
		}
		images = append(images, image)
	}
	return images
}

// Await returns the DataSource of the image that has this name, or whose template has. Until the image's import is over,
// its error says what it waits for. That is a [plan.Refusal] if there is no such image.
func Await(ctx context.Context, c client.Reader, namespace, name string) (client.ObjectKey, error) {
	hc, err := stored.Get(ctx, c, stored.Key(namespace))
	if kube.IsAbsent(err) {
		return client.ObjectKey{}, plan.Refuse("there is no HyperConverged in the namespace %s", namespace)
	}
	if err != nil {
		return client.ObjectKey{}, err
	}
	if hc.Status.ObservedGeneration != hc.Generation {
		return client.ObjectKey{}, Pending{errors.New("HCO has not reported on the current spec")}
	}
	images := Of(hc.HyperConverged)
	if i := slices.IndexFunc(images, func(image Image) bool { return image.DataSource.Name == name || image.template == name }); i >= 0 {
		return images[i].DataSource, images[i].Check(ctx, c)
	}

	own := Image{DataSource: client.ObjectKey{Namespace: sspv1.GoldenImagesNamespace, Name: name}}
	err = own.Check(ctx, c)
	if !errors.Is(err, errNoDataSource) {
		return own.DataSource, err
	}
	var names []string
	for _, image := range images {
		names = append(names, image.DataSource.Name)
	}
	return client.ObjectKey{}, plan.Refuse("there is no golden image %q; those that are imported: %s", name, cmp.Or(conditions.Summarize(names), "none"))
}

// Pending is the error of an image that the cluster says is not ready.
type Pending struct{ error }

func (p Pending) Unwrap() error { return p.error }

var errNoDataSource = errors.New("it has no DataSource yet")

// Check returns nil if the image is imported, and can be cloned.
func (i Image) Check(ctx context.Context, c client.Reader) error {
	if i.lag != "" {
		return Pending{fmt.Errorf("%s is not imported yet: %s", i.DataSource.Name, i.lag)}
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
