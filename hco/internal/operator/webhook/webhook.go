// Package webhook refuses at once what the controller would otherwise report in the status.
package webhook

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/validation"
	"keelson.dev/shared/admission"
)

// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=hco-operator,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=hco-operator-self-issued,verbs=get;list;watch;create;patch,namespace=kubevirt-hyperconverged

// Hook validates the HyperConverged, for an operator that serves the given namespace.
func Hook(live client.Reader, nodes nodes.Watch, namespace string) admission.Hook {
	return admission.Hook{
		Path: "/validate-hyperconverged",
		Validate: func(ctx context.Context, raw *unstructured.Unstructured) field.ErrorList {
			return stored.WordingOf(raw).Problems(validate(ctx, live, nodes, raw))
		},
		Warn: func(raw *unstructured.Unstructured) []string { return warn(raw, namespace) },
		WarnOfUpdate: func(ctx context.Context, old, raw *unstructured.Unstructured) ([]string, error) {
			if raw.GetNamespace() != namespace {
				return nil, nil
			}
			masked, errMasked := warnOfMasked(ctx, nodes, old, raw)
			lost, errLost := warnOfLosses(ctx, live, nodes, old, raw)
			return slices.Concat(masked, lost), cmp.Or(errMasked, errLost)
		},
		MayUpdate: func(ctx context.Context, old, raw *unstructured.Unstructured) error {
			if raw.GetNamespace() != namespace {
				return nil
			}
			return refuseStranding(ctx, live, nodes, old, raw)
		},
		MayDelete: func(ctx context.Context, raw *unstructured.Unstructured) error {
			if raw.GetNamespace() != namespace {
				return nil
			}
			return mayDelete(ctx, live, raw)
		},
	}
}

func validate(ctx context.Context, live client.Reader, nodes nodes.Watch, raw *unstructured.Unstructured) field.ErrorList {
	hc := stored.Decode(raw)
	in, err := inputOf(ctx, nodes, hc)
	if err != nil { // A patch may build on what follows from the Nodes. Without them, the reconciler is left to judge.
		return nil
	}
	in.Schemas = readSchemas(ctx, live, hc)
	return validation.Problems(in)
}

// schemaTimeout leaves the webhook time to answer with what its other checks find.
const schemaTimeout = 2 * time.Second

// readSchemas reads those of the components that are patched or overridden. A CRD that cannot be read in time refuses nothing.
func readSchemas(ctx context.Context, live client.Reader, hc stored.HyperConverged) map[string]served.Schema {
	ctx, cancel := context.WithTimeout(ctx, schemaTimeout)
	defer cancel()
	schemas := map[string]served.Schema{}
	for _, c := range component.All {
		if c.IsCustomized(hc.HyperConverged) {
			schemas[c.Kind], _ = installed.Schema(ctx, live, c)
		}
	}
	return schemas
}

// warnOfMasked says where an override keeps an edit from taking effect.
func warnOfMasked(ctx context.Context, nodes nodes.Watch, old, updated *unstructured.Unstructured) (warnings []string, _ error) {
	before, errBefore := inputOf(ctx, nodes, stored.Decode(old))
	after, errAfter := inputOf(ctx, nodes, stored.Decode(updated))
	for _, c := range component.All {
		warnings = append(warnings, c.Masked(before, after)...)
	}
	return warnings, cmp.Or(errBefore, errAfter)
}

func inputOf(ctx context.Context, nodes nodes.Watch, hc stored.HyperConverged) (settings.Input, error) {
	cluster, err := nodes.Describe(ctx, hc.HyperConverged)
	return settings.Input{
		HyperConverged: hc.HyperConverged, Undecodable: hc.Undecodable, Schedule: goldenimages.Schedule(hc.HyperConverged, nil), Cluster: cluster,
	}, err
}

func warn(raw *unstructured.Unstructured, namespace string) []string {
	if raw.GetNamespace() != namespace {
		return []string{health.MisplacedWarning(raw.GetNamespace(), namespace)}
	}
	hc := stored.Decode(raw)
	warnings := stored.WordingOf(raw).Texts(validation.Warnings(hc.HyperConverged))
	for _, ended := range pause.Ended(hc, time.Now()) {
		warnings = append(warnings, "the pause of "+ended.Subject()+" "+ended.Terms()+" has ended, and has no effect")
	}
	return warnings
}

func mayDelete(ctx context.Context, live client.Reader, raw *unstructured.Unstructured) error {
	hc := stored.Decode(raw)
	if !component.WorkloadsBlockDeletion(hc.HyperConverged) {
		return nil
	}
	found, err := losses.Workloads(ctx, live, hc.Spec)
	if len(found) > 0 {
		return admission.Refusal(hc.Wording().Text(found.Advice()))
	}
	return err
}
