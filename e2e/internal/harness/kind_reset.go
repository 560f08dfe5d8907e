package harness

import (
	"context"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/admission"
	"keelson.dev/tools/sandbox"
)

// reset makes the cluster like a new sandbox, whatever state the last test ended in. An operator
// that this test wants just as it is keeps running, which saves time. The others are left stopped.
func (b *kindBackend) reset(cfg config) {
	b.c.t.Helper()
	intact := b.installIsIntact()
	b.remove(slices.DeleteFunc(sandbox.Operators(), func(op Operator) bool {
		return intact && slices.Contains(cfg.running(), op) && b.runsAsWanted(op) && !b.owesEvents(op)
	}))
	b.sweep()
	b.restore(cfg)
}

// installIsIntact overlooks the webhook configurations, which the operators can do without for a while.
func (b *kindBackend) installIsIntact() bool {
	b.c.t.Helper()
	return !slices.ContainsFunc(b.install, func(shipped *unstructured.Unstructured) bool {
		obj := shipped.DeepCopy()
		return obj.GetKind() != webhooksKind && (!b.c.exists(obj) || writtenByTest(obj) || obj.GetDeletionTimestamp() != nil)
	})
}

// runsAsWanted lets the API server compare, since it knows the defaults.
func (b *kindBackend) runsAsWanted(op Operator) bool {
	b.c.t.Helper()
	d := Deployment(op)
	b.c.Get(d)
	generation := d.Generation
	d.Spec, d.ResourceVersion = b.wantedSpec(op), ""
	require.NoError(b.c.t, b.c.Client.Update(b.c.ctx, d, client.DryRunAll))
	return d.Generation == generation
}

// owesEvents tells whether the operator has repeated an event. It would write the final count
// minutes later, in the middle of some other test's quiet.
func (b *kindBackend) owesEvents(op Operator) bool {
	b.c.t.Helper()
	var events eventsv1.EventList
	b.c.List(&events)
	return slices.ContainsFunc(events.Items, func(e eventsv1.Event) bool {
		return e.Series != nil && strings.Contains(e.ReportingInstance, op.Name())
	})
}

// remove deletes the operators' Deployments, and what a first start would write.
func (b *kindBackend) remove(ops []Operator) {
	b.c.t.Helper()
	for _, op := range ops {
		b.c.deleteIfExists(Deployment(op))
	}
	for _, op := range ops {
		b.waitNoPods(op)
		b.c.deleteIfExists(Webhooks(op))
		b.c.deleteIfExists(&coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: OperatorNamespace, Name: op.Name()}})
		b.c.deleteIfExists(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: OperatorNamespace, Name: admission.SecretName(op.Name())}})
	}
}

// restore creates what is missing of install.yaml, with the Deployments scaled down.
func (b *kindBackend) restore(cfg config) {
	c := b.c
	c.t.Helper()
	var unregistered []string
	for _, op := range sandbox.Operators() {
		if cfg.noWebhooks || !slices.Contains(cfg.installed, op) {
			unregistered = append(unregistered, op.Name())
		}
	}
	for _, shipped := range b.install {
		obj := shipped.DeepCopy()
		if obj.GetKind() == webhooksKind && slices.Contains(unregistered, obj.GetName()) {
			c.deleteIfExists(obj)
			continue
		}
		if c.exists(obj) {
			continue
		}
		if obj.GetKind() == deploymentKind {
			require.NoError(c.t, unstructured.SetNestedField(obj.Object, int64(0), "spec", "replicas"))
		}
		c.must("restore "+c.describe(obj), func(ctx context.Context) error { return c.Client.Create(ctx, obj, asInstaller) })
		if obj.GetKind() == crdKind {
			c.waitServed(obj.GetName())
		}
	}
}

// waitServed waits until discovery lists the CRD's kind, which is later than Established.
func (c *Cluster) waitServed(name string) {
	c.t.Helper()
	crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: name}}
	WaitFor(c, crd, func(t *assert.CollectT, crd *apiextensionsv1.CustomResourceDefinition) {
		require.True(t, apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established))
		_, err := c.Client.RESTMapper().RESTMapping(schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind})
		assert.NoError(t, err)
	})
}

// exists reads into obj if it does.
func (c *Cluster) exists(obj client.Object) bool {
	c.t.Helper()
	err := c.Client.Get(c.ctx, client.ObjectKeyFromObject(obj), obj)
	require.NoError(c.t, client.IgnoreNotFound(err))
	return !apierrors.IsNotFound(err)
}

func (c *Cluster) deleteIfExists(obj client.Object) {
	c.t.Helper()
	c.must("delete "+c.describe(obj), func(ctx context.Context) error { return client.IgnoreNotFound(c.Client.Delete(ctx, obj)) })
}
