package helmhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
)

const fieldManager = gitops.ChartManager

// values are the chart's "hyperconverged". The spec is untyped so that only what the user wrote is sent.
type values struct {
	APIVersion  string            `json:"apiVersion"`
	Annotations map[string]string `json:"annotations"`
	Spec        map[string]any    `json:"spec"`
}

// apply writes the HyperConverged and waits for it.
func (h hook) apply(ctx context.Context, path string) error {
	wanted, err := h.readValues(path)
	if err != nil {
		return err
	}
	err = await(ctx, "the HyperConverged's CRD", func() error {
		_, err := h.client.IsObjectNamespaced(wanted)
		return err
	})
	if err != nil {
		return err
	}
	var writeErr error
	err = await(ctx, "the HyperConverged to be writable", func() error {
		if writeErr = h.write(ctx, wanted); stored.ConversionFailed(writeErr) || apierrors.IsConflict(writeErr) {
			return writeErr
		}
		return nil
	})
	if err := cmp.Or(err, writeErr); err != nil {
		return fmt.Errorf("apply the HyperConverged: %w", err)
	}
	return await(ctx, "the HyperConverged to be ready", func() error {
		hc, err := stored.Get(ctx, h.client, stored.Key(h.namespace))
		if err != nil {
			return err
		}
		return settled(hc.HyperConverged, manager.Version())
	})
}

// mend writes the HyperConverged of a failing stack before the upgrade. Helm and Argo CD run the apply hook only once
// hco-operator is ready, which it may never be with the old spec.
//
// An error of the cluster does not fail the hook: the spec may need the CRD or the operator that the upgrade brings,
// and the apply hook tries again.
func (h hook) mend(ctx context.Context, path string) error {
	wanted, err := h.readValues(path)
	if err != nil {
		return err
	}
	hc, err := stored.Get(ctx, h.client, stored.Key(h.namespace))
	if err == nil && isFailing(hc.HyperConverged) {
		err = h.write(ctx, wanted)
	}
	if err != nil && !kube.IsAbsent(err) {
		fmt.Println("the HyperConverged will be applied after the upgrade, since it cannot be now:", err)
	}
	return nil
}

func (h hook) readValues(path string) (*unstructured.Unstructured, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	v := values{APIVersion: hcov1.GroupVersion.String(), Spec: map[string]any{}}
	if err := json.Unmarshal(text, &v); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	wanted := h.object(v.APIVersion, stored.Kind.Kind, hcov1.Name)
	if len(v.Annotations) > 0 { // Whoever applies an empty map is in conflict with the next to add to it.
		wanted.SetAnnotations(v.Annotations)
	}
	wanted.Object["spec"] = v.Spec
	return wanted, nil
}

// write applies on the server, which removes what the last values had and these have not.
func (h hook) write(ctx context.Context, wanted *unstructured.Unstructured) error {
	if err := h.takeBack(ctx, wanted); err != nil {
		return err
	}
	return h.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(wanted), client.FieldOwner(fieldManager), client.ForceOwnership)
}

// isFailing reports whether the stack has a fault that can make hco-operator unready.
func isFailing(hc *hcov1.HyperConverged) bool {
	return meta.IsStatusConditionFalse(hc.Status.Conditions, hcov1.ConditionReconcileComplete) ||
		meta.IsStatusConditionTrue(hc.Status.Conditions, hcov1.ConditionDegraded)
}

// settled returns why the stack does not yet run this spec at this version, or nil.
func settled(hc *hcov1.HyperConverged, version string) error {
	switch ready := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionReady); {
	case hc.DeletionTimestamp != nil:
		return errors.New("it is being deleted")
	case hc.Status.ObservedGeneration != hc.Generation || ready == nil:
		return errors.New("hco-operator has not seen this spec yet")
	case ready.Status != metav1.ConditionTrue:
		return errors.New(ready.Message)
	case !slices.Contains(hc.Status.Versions, hcov1.Version{Name: hcov1.OperatorVersionName, Version: version}):
		return fmt.Errorf("it is not at version %s yet", version)
	}
	return nil
}
