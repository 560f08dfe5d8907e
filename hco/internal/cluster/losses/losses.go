// Package losses finds the golden images that an edit retires, for the webhook and the plugin to warn of,
// and the workloads that an uninstall destroys. The rule for an edit is SSP's own, in the package retention.
package losses

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/retention"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=list
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes,verbs=list

// Image is a golden image that is retired.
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
	return fmt.Sprintf("retires the golden image %s/%s, and deletes %s after the grace period, since the retentionPolicy of %s is None",
		i.Namespace, i.DataSource, volumes, i.Cron)
}

// Retired returns the images of an existing SSP resource that SSP retires once it is given the wanted one.
func Retired(ctx context.Context, live client.Reader, existing, wanted *unstructured.Unstructured) (retired []Image, _ error) {
	ssp, undecodable := decode.Resource[sspv1.SSP](wanted)
	if len(undecodable) > 0 { // SSP does not act on a spec that it cannot read.
		return nil, nil
	}
	running, err := observeCrons(ctx, live, existing)
	isSafe := func(cron *cdiv1.DataImportCron) bool { return !retention.Retires(ssp.Spec, cron) }
	running = slices.DeleteFunc(running, isSafe)
	if len(running) == 0 {
		return nil, err
	}
	if err := holdHomeless(ctx, live, ssp.Spec.CommonTemplates.DataImportCronTemplates); err != nil {
		return nil, err
	}
	running = slices.DeleteFunc(running, isSafe)
	kept, err := observeKept(ctx, live, running)
	if err != nil {
		return nil, err
	}

	for _, cron := range running {
		image := Image{Namespace: cron.Namespace, DataSource: cron.Spec.ManagedDataSource, Cron: cron.Name}
		if latest := cron.Status.LastImportedPVC; latest != nil {
			image.PVC = latest.Name
		}
		if !kept.Has(client.ObjectKey{Namespace: image.Namespace, Name: image.PVC}) {
			retired = append(retired, image)
		}
	}
	return retired, nil
}

// observeCrons reads those that SSP maintains now. A user's copy of one is not among them.
func observeCrons(ctx context.Context, live client.Reader, existing *unstructured.Unstructured) (running []*cdiv1.DataImportCron, _ error) {
	ssp, _ := decode.Resource[sspv1.SSP](existing)
	namespaces := ssp.Namespaces()
	labelled := client.MatchingLabelsSelector{Selector: ownership.Selector(sspv1.Owner.Operator)}
	for obj, err := range kube.EachWhole(ctx, live, crons.Kind, labelled) {
		if err != nil {
			return nil, err
		}
		if sspv1.Owner.Proves(crons.Kind.Kind, obj, namespaces) && !kube.Deleting(obj) {
			cron, _ := decode.Resource[cdiv1.DataImportCron](obj)
			running = append(running, cron)
		}
	}
	return running, nil
}

// holdHomeless marks the templates whose namespace does not exist, since SSP leaves their images as they are.
func holdHomeless(ctx context.Context, live client.Reader, templates []sspv1.DataImportCronTemplate) error {
	exists := map[string]bool{"": true, sspv1.GoldenImagesNamespace: true}
	for i, template := range templates {
		if _, known := exists[template.Namespace]; !known {
			var found metav1.PartialObjectMetadataList
			found.SetGroupVersionKind(kube.Namespace.ListGVK())
			if err := live.List(ctx, &found, client.MatchingFields{"metadata.name": template.Namespace}); err != nil {
				return fmt.Errorf("look for the namespace %s: %w", template.Namespace, err)
			}
			exists[template.Namespace] = len(found.Items) > 0 && !kube.Deleting(&found.Items[0])
		}
		if !exists[template.Namespace] {
			templates[i].Annotations = labels.Merge(template.Annotations, labels.Set{sspv1.AnnotationHeld: "its namespace does not exist"})
		}
	}
	return nil
}

// observeKept names the imports beside the crons that stay, whatever the policy of their cron is now.
func observeKept(ctx context.Context, live client.Reader, running []*cdiv1.DataImportCron) (sets.Set[client.ObjectKey], error) {
	namespaces, kept := sets.New[string](), sets.New[client.ObjectKey]()
	for _, cron := range running {
		namespaces.Insert(cron.Namespace)
	}
	for namespace := range namespaces {
		for volume, err := range kube.Each(ctx, live, workloads.DataVolume, client.InNamespace(namespace), client.HasLabels{workloads.ImageLabel}) {
			if err != nil {
				return nil, err
			}
			if workloads.IsKept(volume) {
				kept.Insert(client.ObjectKeyFromObject(volume))
			}
		}
	}
	return kept, nil
}
