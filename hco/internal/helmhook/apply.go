package helmhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/manager"
)

const fieldManager = client.FieldOwner("keelson-chart")

// values are the chart's "hyperconverged". The spec is untyped so that only what the user wrote is sent.
type values struct {
	APIVersion  string            `json:"apiVersion"`
	Annotations map[string]string `json:"annotations"`
	Spec        map[string]any    `json:"spec"`
}

// apply writes the HyperConverged and waits for it. It applies on the server, which removes what the
// last values had and these have not.
func (h hook) apply(ctx context.Context, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	v := values{APIVersion: hcov1.GroupVersion.String(), Spec: map[string]any{}}
	if err := json.Unmarshal(text, &v); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	wanted := stored.Kind.Empty()
	wanted.SetAPIVersion(v.APIVersion)
	wanted.SetNamespace(h.namespace)
	wanted.SetName(hcov1.Name)
	wanted.SetAnnotations(v.Annotations)
	wanted.Object["spec"] = v.Spec

	err = await(ctx, "the HyperConverged's CRD", func() error {
		_, err := h.client.IsObjectNamespaced(wanted)
		return err
	})
	if err != nil {
		return err
	}
	var applyErr error
	err = await(ctx, "hco-operator to convert between the API versions", func() error {
		applyErr = h.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(wanted), fieldManager, client.ForceOwnership)
		if stored.ConversionFailed(applyErr) {
			return applyErr
		}
		return nil
	})
	if err := cmp.Or(err, applyErr); err != nil {
		return fmt.Errorf("apply the HyperConverged: %w", err)
	}
	return await(ctx, "the HyperConverged to be available", func() error {
		hc, err := stored.Get(ctx, h.client, stored.Key(h.namespace))
		if err != nil {
			return err
		}
		return settled(hc.HyperConverged, manager.Version())
	})
}

// settled returns why the stack does not yet run this spec at this version, or nil.
func settled(hc *hcov1.HyperConverged, version string) error {
	if hc.DeletionTimestamp != nil {
		return errors.New("it is being deleted")
	}
	if hc.Status.ObservedGeneration != hc.Generation {
		return errors.New("hco-operator has not seen this spec yet")
	}
	for _, want := range []metav1.Condition{
		{Type: hcov1.ConditionReconcileComplete, Status: metav1.ConditionTrue},
		{Type: hcov1.ConditionAvailable, Status: metav1.ConditionTrue},
		{Type: hcov1.ConditionProgressing, Status: metav1.ConditionFalse},
	} {
		got := meta.FindStatusCondition(hc.Status.Conditions, want.Type)
		if got == nil {
			return fmt.Errorf("it has no condition %s yet", want.Type)
		}
		if got.Status != want.Status {
			return fmt.Errorf("%s is %s: %s", got.Type, got.Status, got.Message)
		}
	}
	if !slices.Contains(hc.Status.Versions, hcov1.Version{Name: hcov1.OperatorVersionName, Version: version}) {
		return fmt.Errorf("it is not at version %s yet", version)
	}
	return nil
}
