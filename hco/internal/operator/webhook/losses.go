package webhook

import (
	"context"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// warnOfLosses names the golden images that an update retires, and that were not to be retired already.
func warnOfLosses(ctx context.Context, live client.Reader, nodes nodes.Watch, old, updated *unstructured.Unstructured) (warnings []string, _ error) {
	ssp := component.Named(sspv1.Owner.Parent.Kind)
	found, err := installed.Find(ctx, live, ssp, stored.Decode(old).HyperConverged, "")
	if found.Ours == nil {
		return nil, err
	}
	var rendered []*unstructured.Unstructured
	for _, raw := range []*unstructured.Unstructured{old, updated} {
		in, err := inputOf(ctx, nodes, stored.Decode(raw))
		if err != nil {
			return nil, err
		}
		wanted, err := ssp.Render(component.WithPreviousValues(in, []*unstructured.Unstructured{found.Ours}))
		if err != nil {
			wanted = found.Ours // HCO leaves the last good resource as it is.
		}
		rendered = append(rendered, wanted)
	}
	before, after := rendered[0], rendered[1]
	if reflect.DeepEqual(before.Object["spec"], after.Object["spec"]) {
		return nil, nil
	}

	retired, err := losses.Retired(ctx, live, found.Ours, after)
	if len(retired) == 0 {
		return nil, err
	}
	known, err := losses.Retired(ctx, live, found.Ours, before)
	for _, image := range retired {
		if !slices.Contains(known, image) {
			warnings = append(warnings, "this edit "+image.String())
		}
	}
	return warnings, err
}
