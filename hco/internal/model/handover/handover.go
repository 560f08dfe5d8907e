// Package handover tells what a user would lose by handing a component of their own over to HCO, which owns a component's whole spec.
package handover

import (
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// Waits is the reason of a hand-over that would drop settings.
const Waits finding.Reason = "HandOverWaits"

// maxListBytes leaves room for the rest of the message in a component's line of the status.
const maxListBytes = 560

// Check returns why the hand-over of a resource must wait. That is empty if it loses no setting. The schema tells the defaults.
func Check(c component.Component, offered *unstructured.Unstructured, schema served.Schema, in settings.Input) (finding.Finding, error) {
	in.Existing = maps.Clone(in.Existing)
	in.Existing[c.Kind] = offered
	wanted, err := c.RenderOver(offered, in)
	if err != nil {
		return finding.Finding{}, err
	}
	have, _ := offered.Object["spec"].(map[string]any)
	if c.GuardsWorkloads && have["uninstallStrategy"] == string(settings.UninstallStrategy(in.Spec)) {
		have = maps.Clone(have)
		delete(have, "uninstallStrategy") // The HyperConverged has it, and passes it on in an uninstall.
	}
	lost := dropped("", have, wanted.Object["spec"], schema.OpenAPI)
	if len(lost) == 0 {
		return finding.Finding{}, nil
	}
	return finding.New(Waits, "%s is left alone, since its hand-over would drop or change %s; to accept that, annotate it %s=true",
		kube.Name(c.Kind, offered), list(lost), ownership.DropSettingsAnnotation).
		WithNext("put those settings into the HyperConverged, as its fields or under %s; hco-operator saves the old spec, see: kubectl hco history",
			c.OverridePath()), nil
}

func list(names []string) string {
	for i := range names {
		if text := strings.Join(names[:i+1], ", "); len(text) > maxListBytes && i > 0 {
			return fmt.Sprintf("%s and %d more", strings.Join(names[:i], ", "), len(names)-i)
		}
	}
	return strings.Join(names, ", ")
}
