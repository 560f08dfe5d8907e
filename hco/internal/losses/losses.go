// Package losses finds the golden images that an edit deletes, for the webhook and the plugin to warn of,
// and the workloads that an uninstall destroys. The rule for an edit is SSP's own, in the package retention.
package losses

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/crons"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/ssp/api/retention"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Image is a golden image that is deleted.
type Image struct {
	Namespace  string `json:"namespace"`
	DataSource string `json:"dataSource"`
	Cron       string `json:"cron"`
	// PVC is the latest import, if the cron reports one. A cron that has just been replaced has imports that it does not report.
	PVC string `json:"pvc,omitempty"`
}

func (i Image) String() string {
	volumes := "any PVC that was imported for it"
	if i.PVC != "" {
		volumes = "its PVC " + i.PVC
	}
	return fmt.Sprintf("deletes the golden image %s/%s and %s, since the retentionPolicy of %s is None", i.Namespace, i.DataSource, volumes, i.Cron)
}

// Images are those that SSP maintains now.
type Images []*cdiv1.DataImportCron

// Observe reads the images of an existing SSP resource. A user's copy of a cron is not among them.
func Observe(ctx context.Context, live client.Reader, existing *unstructured.Unstructured) (images Images, _ error) {
	ssp, _ := decode.Resource[sspv1.SSP](existing)
	namespaces := ssp.Namespaces()
	labelled := client.MatchingLabelsSelector{Selector: ownership.Selector(sspv1.Owner.Operator)}
	for obj, err := range kube.EachWhole(ctx, live, crons.Kind, labelled) {
		if err != nil {
			return nil, err
		}
		if sspv1.Owner.Proves(crons.Kind.Kind, obj, namespaces) && !kube.Deleting(obj) {
			cron, _ := decode.Resource[cdiv1.DataImportCron](obj)
			images = append(images, cron)
		}
	}
	return images, nil
}

// DeletedBy returns the images that SSP deletes once it is given the wanted resource.
func (images Images) DeletedBy(wanted *unstructured.Unstructured) (deleted []Image) {
	ssp, undecodable := decode.Resource[sspv1.SSP](wanted)
	if len(undecodable) > 0 { // SSP does not act on a spec that it cannot read.
		return nil
	}
	for _, cron := range images {
		if !retention.Deletes(ssp.Spec, cron) {
			continue
		}
		image := Image{Namespace: cron.Namespace, DataSource: cron.Spec.ManagedDataSource, Cron: cron.Name}
		if latest := cron.Status.LastImportedPVC; latest != nil {
			image.PVC = latest.Name
		}
		deleted = append(deleted, image)
	}
	return deleted
}
