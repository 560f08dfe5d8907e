package takeover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/shared/certs"
)

// upstreamsAnnotations would undo our work: two make an injector overwrite our CA, and one records upstream's manifest as applied.
var upstreamsAnnotations = []string{certs.InjectAnnotation, "cert-manager.io/inject-ca-from", corev1.LastAppliedConfigAnnotation}

func (t *takeover) install(ctx context.Context) error {
	err := t.manifests.each(ctx, func(ctx context.Context, wanted *unstructured.Unstructured) error {
		if err := t.edit(ctx, wanted, makeWay); err != nil {
			return err
		}
		return t.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(wanted.DeepCopy()), client.ForceOwnership)
	})
	if err != nil {
		return err
	}
	t.backup.Installed = true
	return t.save(ctx, t.backup)
}

// makeWay removes from an object what applying our manifest over it would leave, and what would do harm.
func makeWay(obj *unstructured.Unstructured) error {
	if !isKeelsons(obj) {
		for _, key := range upstreamsAnnotations {
			unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", key)
		}
	}
	// After install.yaml, HCO would wait for the real CDI to report the stub's version.
	for _, container := range objectsAt(obj.Object, "spec", "template", "spec", "containers") {
		if env, ok := container["env"].([]any); ok {
			container["env"] = slices.DeleteFunc(env, func(variable any) bool { return textAt(variable, "name") == component.Named("CDI").VersionEnv })
		}
	}
	return nil
}

func (t *takeover) awaitKeelson(ctx context.Context) (err error) {
	crd, hc, err := t.readHyperConverged(ctx)
	if hc == nil {
		return cmp.Or(err, steps.Refuse("the HyperConverged is gone"))
	}
	pending := state{crd: crd, hc: hc}.whyNotManaged()
	if pending == nil {
		return nil
	}
	if running, err := operators.Observe(ctx, t.Client, t.Namespace); err == nil && running[operators.HCO].State != operators.Running {
		return fmt.Errorf("%s is not running: %s", operators.HCO, running[operators.HCO].Why)
	}
	return pending
}

// whyNotManaged is nil once hco-operator has taken the HyperConverged on. Until then, its status is upstream's.
func (s state) whyNotManaged() error {
	status := stored.Decode(s.hc).Status
	if c := meta.FindStatusCondition(status.Conditions, hcov1.ConditionStandingBack); c != nil {
		return errors.New(c.Message)
	}
	if len(status.Components) == 0 {
		return errors.New("hco-operator has not reported yet")
	}
	if version := storageVersion(s.crd); !storesOnly(s.crd, version) {
		return fmt.Errorf("the HyperConverged is not stored in %s yet", version)
	}
	return nil
}
