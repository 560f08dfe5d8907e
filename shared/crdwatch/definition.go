package crdwatch

import (
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"keelson.dev/shared/doorbell"
)

// automanagedLabel marks the APIService that the API server makes for any group of CRDs. It defines no kind.
const automanagedLabel = "kube-aggregator.kubernetes.io/automanaged"

var (
	crdKind        = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}
	apiServiceKind = schema.GroupVersionKind{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"}
)

// definer is an object by which a kind can come to be served.
type definer struct {
	gvk  schema.GroupVersionKind
	name string
	bell doorbell.Bell
}

func newDefiners(mgr manager.Manager, opts Options, version schema.GroupVersion) (definers []definer, err error) {
	definers = []definer{{gvk: crdKind, name: opts.CRD}}
	if opts.MayBeAggregated {
		definers = append(definers, definer{gvk: apiServiceKind, name: version.Version + "." + version.Group})
	}
	for i, d := range definers {
		resource := d.gvk.GroupVersion().WithResource(strings.ToLower(d.gvk.Kind) + "s")
		if definers[i].bell, err = doorbell.New(mgr, resource, "metadata.name="+d.name); err != nil {
			return nil, err
		}
	}
	return definers, nil
}

// Definition asks the API server for the kind's CRD, or else its APIService. It is nil if there is none.
func (k *Kind) Definition(ctx context.Context) (*metav1.PartialObjectMetadata, error) {
	for _, d := range k.definers {
		obj := &metav1.PartialObjectMetadata{}
		obj.SetGroupVersionKind(d.gvk)
		switch err := k.mgr.GetAPIReader().Get(ctx, client.ObjectKey{Name: d.name}, obj); {
		case apierrors.IsNotFound(err):
		case err != nil:
			return nil, fmt.Errorf("read %s %s: %w", d.gvk.Kind, d.name, err)
		case !metav1.HasLabel(obj.ObjectMeta, automanagedLabel):
			return obj, nil
		}
	}
	return nil, nil //nolint:nilnil // Absence is an answer.
}
