package plugin

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/validation"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/preview"
)

// applying is the way in which a file would be applied. The zero value is that of 'kubectl apply'.
type applying struct {
	serverSide   bool
	fieldManager string
	// byInstall also removes what a server-side apply has set, of which no annotation tells.
	byInstall bool
}

// previewFile refuses a mistake that HCO's webhook would, and reports what the file would do to the components.
func previewFile(ctx context.Context, c *cluster.Client, file manifest.File, how applying) (preview.Report, error) {
	hc, notes, err := how.result(ctx, c, file)
	if err != nil {
		return preview.Report{}, err
	}
	rendering, err := cluster.ObserveRendering(ctx, c, hc.HyperConverged, hc.Undecodable)
	if err != nil {
		return preview.Report{}, failed(err)
	}
	if err := file.Mistakes(validation.Problems(rendering.Input)); err != nil {
		return preview.Report{}, err
	}
	report, err := preview.NewReport(ctx, c, rendering)
	report.Notes = append(report.Notes, notes...)
	for _, each := range pause.InForce(hc, cluster.Now(ctx)) {
		report.Notes = append(report.Notes, each.String()+", so changes to it wait")
	}
	return report, err
}

// result returns the HyperConverged that the cluster would hold afterwards.
func (how applying) result(ctx context.Context, c *cluster.Client, file manifest.File) (stored.HyperConverged, []string, error) {
	live, err := stored.Find(ctx, c, stored.Key(file.Namespace))
	if err != nil {
		return stored.HyperConverged{}, nil, failed(err)
	}
	storesV1, err := c.Serves(stored.KindV1)
	if err != nil {
		return stored.HyperConverged{}, nil, failed(err)
	}
	var written *unstructured.Unstructured
	switch {
	case how.serverSide:
		written = manifest.Declared(file.Written, file.Namespace)
		err = c.Apply(ctx, client.ApplyConfigurationFromUnstructured(written), client.DryRunAll, client.ForceOwnership, client.FieldOwner(how.fieldManager))
		if err != nil && !apierrors.IsInvalid(err) {
			err = failed(fmt.Errorf("try applying the file on the server: %w", err))
		}
	case how.byInstall:
		written, err = file.AppliedTo(manifest.AsIfApplied(live, file.Written.GetAPIVersion()))
	default:
		written, err = file.AppliedTo(live)
	}
	if err != nil {
		return stored.HyperConverged{}, nil, err
	}
	hc, err := manifest.AsStored(written, storesV1)
	return hc, how.notesOnOtherWriters(live), err
}

// notesOnOtherWriters say where another way of applying the file would remove more than is shown.
func (how applying) notesOnOtherWriters(live *unstructured.Unstructured) (notes []string) {
	if live == nil {
		return nil
	}
	for _, entry := range live.GetManagedFields() {
		isApply := entry.Operation == metav1.ManagedFieldsOperationApply
		switch {
		case entry.FieldsV1 == nil || entry.Subresource != "":
		case !how.serverSide && isApply:
			notes = append(notes, fmt.Sprintf("%s applies the HyperConverged on the server, and also removes what it has set before: "+
				"to see that, give --server-side --field-manager=%[1]s", entry.Manager))
		case how.serverSide && !isApply && strings.Contains(entry.FieldsV1.GetRawString(), corev1.LastAppliedConfigAnnotation):
			notes = append(notes, fmt.Sprintf("the first apply on the server takes over from %s, and also removes what that has set: "+
				"to see that, leave --server-side out", entry.Manager))
		}
	}
	return notes
}
