package installed

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/handover"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// Schema reads that of a component's spec from its CRD.
func Schema(ctx context.Context, live client.Reader, c component.Component) (served.Schema, error) {
	crd := kube.CRD.Empty()
	if err := live.Get(ctx, client.ObjectKey{Name: c.CRD}, crd); err != nil {
		return served.Schema{}, fmt.Errorf("read the schema of %s: %w", c.Kind, err)
	}
	return served.SchemaOf(crd, c.Version), nil
}

// CheckHandOver is [handover.Check] against the CRD that is served. Nothing waits if the resource's user has accepted the loss.
func CheckHandOver(ctx context.Context, live client.Reader, c component.Component, offered *unstructured.Unstructured, in settings.Input) (finding.Finding, error) {
	if offered.GetAnnotations()[ownership.DropSettingsAnnotation] == "true" {
		return finding.Finding{}, nil
	}
	if known := in.Schemas[c.Kind]; known.OpenAPI != nil { // The operator keeps only the names, and the defaults are needed.
		return handover.Check(c, offered, known, in)
	}
	schema, err := Schema(ctx, live, c)
	if err != nil {
		return finding.Finding{}, err
	}
	return handover.Check(c, offered, schema, in)
}
