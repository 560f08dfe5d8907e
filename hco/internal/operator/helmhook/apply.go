package helmhook

import (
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
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

const fieldManager = gitops.ChartManager

// values are the chart's "hyperconverged". The spec is untyped so that only what the user wrote is sent.
type values struct {
	APIVersion  string            `json:"apiVersion"`
	Annotations map[string]string `json:"annotations"`
	Spec        map[string]any    `json:"spec"`
}

// application is the writing of the HyperConverged that the values give, for a release of some version.
type application struct {
	wanted  *unstructured.Unstructured
	version string
	// components are at their versions only some time after their operators have been upgraded.
	components component.Versions
}

func (a application) query() cluster.Query {
	return cluster.Query{Namespace: a.wanted.GetNamespace(), Parts: []cluster.Part{cluster.ReadHyperConverged, a.readRendered()}}
}

// readRendered reads a HyperConverged that the chart has rendered in the version of the values, so that no field gets owners in both.
func (a application) readRendered() cluster.Part {
	isRendered := func(s cluster.Snapshot) bool { return s.Decoded().Annotations[gitopsAnnotation] != "" }
	return cluster.If(isRendered, plan.Inventory{a.wanted}.Read())
}

func (a application) plan(s cluster.Snapshot) []plan.Step {
	return []plan.Step{
		{What: "Apply the HyperConverged", Once: "apply", Writes: a.writes(s), IsFinal: func(err error) bool {
			return !kube.IsAbsent(err) && !stored.ConversionFailed(err) && !apierrors.IsConflict(err)
		}},
		plan.Step{What: "Wait until it is ready"}.Until(settled(s.Decoded(), a.version, a.components)),
	}
}

// writes apply on the server, which removes what the last values had and these have not.
func (a application) writes(s cluster.Snapshot) (writes []plan.Write) {
	if rendered := s.Find(a.wanted); rendered != nil {
		writes = plan.Edit(rendered, takeBack)
	}
	return append(writes, plan.Apply(a.wanted))
}

// mend writes the HyperConverged of a failing stack before the upgrade. Helm and Argo CD run the apply hook only once
// hco-operator is ready, which it may never be with the old spec.
//
// An error of the cluster does not fail the hook: the spec may need the CRD or the operator that the upgrade brings,
// and the apply hook tries again.
func (a application) mend(ctx context.Context, c *cluster.Client) {
	hc, err := stored.Get(ctx, c, client.ObjectKeyFromObject(a.wanted))
	if err == nil && isFailing(hc.HyperConverged) {
		s := cluster.Snapshot{HyperConverged: hc.Stored}
		err = s.Read(ctx, c, a.readRendered())
		if err == nil {
			err = plan.Send(ctx, c, a.writes(s)...)
		}
	}
	if err != nil && !kube.IsAbsent(err) {
		fmt.Println("the HyperConverged will be applied after the upgrade, since it cannot be now:", err)
	}
}

func readValues(path, namespace string) (*unstructured.Unstructured, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	v := values{APIVersion: hcov1.GroupVersion.String(), Spec: map[string]any{}}
	if err := json.Unmarshal(text, &v); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	wanted := plan.Identity(stored.Kind, namespace, hcov1.Name)
	wanted.SetAPIVersion(v.APIVersion)
	if len(v.Annotations) > 0 { // Whoever applies an empty map is in conflict with the next to add to it.
		wanted.SetAnnotations(v.Annotations)
	}
	wanted.Object["spec"] = v.Spec
	return wanted, nil
}

// isFailing reports whether the stack has a fault that can make hco-operator unready.
func isFailing(hc *hcov1.HyperConverged) bool {
	return meta.IsStatusConditionFalse(hc.Status.Conditions, hcov1.ConditionReconcileComplete) ||
		meta.IsStatusConditionTrue(hc.Status.Conditions, hcov1.ConditionDegraded)
}

// settled returns why the stack does not yet run this spec at this version, or nil.
func settled(hc *hcov1.HyperConverged, version string, components component.Versions) error {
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
	return components.ReachedIn(hc.Status)
}
