package installed

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/handover"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// schemaTimeout leaves a webhook time to answer with what its other checks have found.
const schemaTimeout = 2 * time.Second

// CheckPatches holds each patched component against its CRD, which knows more fields than our types do.
// A CRD that cannot be read in time refuses nothing.
func CheckPatches(ctx context.Context, live client.Reader, in settings.Input) (problems field.ErrorList) {
	ctx, cancel := context.WithTimeout(ctx, schemaTimeout)
	defer cancel()
	for _, c := range component.All {
		crd := kube.CRD.Empty()
		if c.PatchOperations(in.HyperConverged) > 0 && live.Get(ctx, client.ObjectKey{Name: c.CRD}, crd) == nil {
			problems = append(problems, c.CheckPatch(in, crd)...)
		}
	}
	return problems
}

// CheckHandOver is [handover.Check] against the CRD that is served. Nothing waits if the resource's user has accepted the loss.
func CheckHandOver(ctx context.Context, live client.Reader, c component.Component, offered *unstructured.Unstructured, in settings.Input) (finding.Finding, error) {
	if offered.GetAnnotations()[ownership.DropSettingsAnnotation] == "true" {
		return finding.Finding{}, nil
	}
	crd := kube.CRD.Empty()
	if err := live.Get(ctx, client.ObjectKey{Name: c.CRD}, crd); err != nil {
		return finding.Finding{}, fmt.Errorf("read the defaults of %s: %w", c.Kind, err)
	}
	return handover.Check(c, offered, crd, in)
}
