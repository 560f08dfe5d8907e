package helmhook

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/kube"
)

// otherJobs are the hooks that Helm leaves behind if they have failed.
var otherJobs = []string{"keelson-hook", "keelson-hook-mend"}

// uninstall removes what Helm does not know of. Every step can be repeated.
func (h hook) uninstall(ctx context.Context, operators []string) error {
	if err := retry.RetryOnConflict(retry.DefaultRetry, func() error { return h.deleteStack(ctx) }); err != nil {
		return err
	}
	return h.uninstallOperators(ctx, operators)
}

// uninstallOperators leaves a HyperConverged alone, but lets the operators finish one that is being deleted.
func (h hook) uninstallOperators(ctx context.Context, operators []string) error {
	if err := h.awaitDeletion(ctx); err != nil {
		return err
	}
	for _, name := range otherJobs {
		if err := h.delete(ctx, h.object("batch/v1", "Job", name), client.PropagationPolicy(metav1.DeletePropagationBackground)); err != nil {
			return err
		}
	}
	return h.removeOperators(ctx, operators)
}

func (h hook) deleteStack(ctx context.Context) error {
	raw, err := stored.Find(ctx, h.client, stored.Key(h.namespace))
	if raw == nil {
		return err
	}
	hc := stored.Decode(raw)
	// The webhook may be down, and a deletion that was accepted cannot be taken back.
	if component.WorkloadsBlockDeletion(hc.HyperConverged) {
		found, err := losses.Workloads(ctx, h.client, hc.Spec)
		if err != nil {
			return err
		}
		if len(found) > 0 {
			return fmt.Errorf("nothing was deleted, because %s", hc.Wording().Text(found.Advice()))
		}
	}
	return h.delete(ctx, hc.Stored, kube.MindFinalizers(hc.Stored))
}

func (h hook) awaitDeletion(ctx context.Context) error {
	return await(ctx, "the HyperConverged to go", func() error {
		raw, err := stored.Find(ctx, h.client, stored.Key(h.namespace))
		if raw == nil || !kube.Deleting(raw) {
			return err
		}
		if c := meta.FindStatusCondition(stored.Decode(raw).Status.Conditions, hcov1.ConditionProgressing); c != nil && c.Status == metav1.ConditionTrue {
			return errors.New(c.Message)
		}
		return errors.New("hco-operator has not begun to remove it")
	})
}

// removeOperators ends their pods first, which would otherwise make their Leases and Secrets again.
func (h hook) removeOperators(ctx context.Context, operators []string) error {
	for _, name := range operators {
		if err := h.delete(ctx, h.deployment(name), client.PropagationPolicy(metav1.DeletePropagationForeground)); err != nil {
			return err
		}
	}
	for _, name := range operators {
		err := await(ctx, name+" to stop", func() error {
			deployment := h.deployment(name)
			if err := h.client.Get(ctx, client.ObjectKeyFromObject(deployment), deployment); err != nil {
				return client.IgnoreNotFound(err)
			}
			return errors.New("its pods are terminating")
		})
		if err != nil {
			return err
		}
		err = errors.Join(
			h.delete(ctx, h.object("coordination.k8s.io/v1", "Lease", name)),
			h.delete(ctx, h.object("v1", "Secret", admission.SecretName(name))))
		if err != nil {
			return err
		}
	}
	return nil
}

func (h hook) delete(ctx context.Context, obj *unstructured.Unstructured, options ...client.DeleteOption) error {
	if err := h.client.Delete(ctx, obj, options...); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("delete %s: %w", kube.Name(obj.GetKind(), obj), err)
	}
	return nil
}

func (h hook) deployment(name string) *unstructured.Unstructured {
	return h.object("apps/v1", "Deployment", name)
}

func (h hook) object(apiVersion, kind, name string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetAPIVersion(apiVersion)
	obj.SetKind(kind)
	obj.SetNamespace(h.namespace)
	obj.SetName(name)
	return obj
}
