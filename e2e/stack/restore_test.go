package stack

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/ssp/api/retention"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// A restore gives every object a new UID, and drops status, finalizers and field managers.
func TestARestoreIsAdopted(t *testing.T) {
	s := installed(t)
	schedule := s.waitHealthy().Status.DataImportSchedule
	parent := s.backUp(hcov1.GroupVersion.WithKind("HyperConverged"))
	children := slices.Concat(
		s.backUp(schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}, client.HasLabels{"keelson.dev/owner"}),
		s.backUp(cdiv1.GroupVersion.WithKind("CDI")),
		s.backUp(sspv1.GroupVersion.WithKind("SSP")),
		s.backUp(cdiv1.GroupVersion.WithKind("DataSource"), client.MatchingFields{"metadata.name": "fedora"}),
		s.backUp(cdiv1.GroupVersion.WithKind("DataImportCron"), client.MatchingFields{"metadata.name": "fedora-image-cron"}),
	)

	for _, backup := range [][]*unstructured.Unstructured{slices.Concat(parent, children), slices.Concat(children, parent)} {
		s.uninstall()
		for _, op := range harness.Operators {
			s.Stop(op)
		}
		var restored []client.Object
		for _, saved := range backup {
			obj := saved.DeepCopy()
			s.Eventually(func(t *assert.CollectT) { assert.NoError(t, s.Client.Create(s.t.Context(), obj)) }) // Its CRD is new.
			restored = append(restored, obj)
		}
		for _, op := range harness.Operators {
			s.Start(op)
		}

		hc := s.waitHealthy()
		assert.Equal(t, schedule, hc.Status.DataImportSchedule)
		s.Settle()
		s.AssertKept(restored...)
		for _, obj := range []client.Object{hc, the.SSP(), the.CDI()} {
			s.Get(obj)
			assert.Len(t, obj.GetFinalizers(), 1, obj.GetName())
		}
	}
	s.AssertQuiet(the.SSP())
	s.WaitReady(harness.HCO)
}

func TestARestoredImageWaitsForItsCron(t *testing.T) {
	s := installed(t)
	s.DefaultStorageClass("standard")
	image := s.Import(the.Cron("fedora-image-cron"), harness.Digest(1))
	s.Settle()
	restored := s.backUp(corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"), client.InNamespace(image.Namespace))[0]
	restored.SetOwnerReferences(nil)
	s.edit(`{spec: {enableCommonBootImageImport: false}}`)
	s.Prune(image)

	s.Create(restored)
	assert.WithinDuration(t, time.Now().Add(7*24*time.Hour), s.WaitRetired(restored), 5*time.Minute)
	s.Settle()
	s.AssertKept(restored)

	t.Log("once it has met its cron, it is retired with it again")
	s.edit(`{spec: {enableCommonBootImageImport: true}}`)
	s.Settle()
	s.AssertKept(restored)
	assert.NotContains(t, restored.GetAnnotations(), retention.AnnotationDeleteAfter)
	s.edit(`{spec: {enableCommonBootImageImport: false}}`)
	s.Prune(restored)
}

func (s stack) backUp(gvk schema.GroupVersionKind, opts ...client.ListOption) []*unstructured.Unstructured {
	s.t.Helper()
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	s.List(list, opts...)
	assert.NotEmpty(s.t, list.Items, gvk.Kind)

	var saved []*unstructured.Unstructured
	for _, item := range list.Items {
		delete(item.Object, "status")
		for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "finalizers", "managedFields"} {
			unstructured.RemoveNestedField(item.Object, "metadata", field)
		}
		saved = append(saved, &item)
	}
	return saved
}
