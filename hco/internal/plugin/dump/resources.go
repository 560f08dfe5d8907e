package dump

import (
	"context"
	"fmt"
	"iter"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/kube"
)

// pageSize is small, since a file may be full long before a list of virtual machines ends.
const pageSize = 100

// objects yields those of one file. An error ends the sequence.
type objects = iter.Seq2[*unstructured.Unstructured, error]

func (d *dumper) stackResources() []file {
	files := []file{d.resources("", stored.Kind, d.hyperConvergeds)}
	for _, c := range component.All {
		files = append(files, d.list("", c.APIKind()))
	}
	files = append(files, d.list(d.Namespace, history.Kind, client.HasLabels{history.Label}))
	files = append(files, d.lists("", goldenKinds)...)
	for _, namespace := range d.where.Operators {
		files = append(files, d.lists(namespace, operatorKinds)...)
	}
	for _, namespace := range d.where.Images {
		files = append(files, d.lists(namespace, imageKinds)...)
		files = append(files, d.list(namespace, kube.Pod, client.HasLabels{cluster.CDILabel}))
	}
	return files
}

func (d *dumper) clusterResources() []file {
	crds := []string{stored.Kind.CRDName()}
	for _, c := range component.All {
		crds = append(crds, c.CRD)
	}
	for _, kind := range slices.Concat(goldenKinds, workloadKinds) {
		crds = append(crds, kind.CRDName())
	}
	return append(d.lists("", clusterKinds), d.named(kube.Namespace, d.where.All()), d.named(kube.CRD, crds))
}

// hyperConvergeds reads whichever version answers, so it works while the conversion webhook is down.
func (d *dumper) hyperConvergeds(ctx context.Context) objects {
	return func(yield func(*unstructured.Unstructured, error) bool) {
		all, err := stored.List(ctx, d.Client)
		if err != nil {
			yield(nil, err)
		}
		for _, obj := range all {
			if !yield(obj, nil) {
				return
			}
		}
	}
}

func (d *dumper) lists(namespace string, kinds []kube.Kind) (files []file) {
	for _, kind := range kinds {
		files = append(files, d.list(namespace, kind))
	}
	return files
}

// list covers the whole cluster if the namespace is "".
func (d *dumper) list(namespace string, kind kube.Kind, opts ...client.ListOption) file {
	return d.resources(namespace, kind, func(ctx context.Context) objects {
		return kube.EachWhole(ctx, d.Client, kind, append(opts, client.InNamespace(namespace), client.Limit(pageSize))...)
	})
}

func (d *dumper) named(kind kube.Kind, names []string) file {
	return d.resources("", kind, func(ctx context.Context) objects {
		return func(yield func(*unstructured.Unstructured, error) bool) {
			for _, name := range names {
				obj := kind.Empty()
				found, err := kube.Get(ctx, d.Client, kind, client.ObjectKey{Name: name}, obj)
				if (found || err != nil) && !yield(obj, err) {
					return
				}
			}
		}
	})
}

func (d *dumper) resources(namespace string, kind kube.Kind, read func(context.Context) objects) file {
	folder := "cluster"
	if namespace != "" {
		folder = path.Join("namespaces", namespace)
	}
	return file{path.Join(folder, kind.Resource().GroupResource().String()+".yaml"), func(ctx context.Context) (content draft, _ error) {
		for obj, err := range read(ctx) {
			if err != nil {
				return content, err
			}
			trim(obj)
			d.archive.vocabulary.Learn(obj.Object)
			encoded, err := obj.MarshalJSON()
			if err != nil {
				return content, err
			}
			if content.bytes+len(encoded) > d.maxFileBytes() {
				return content, fmt.Errorf("only its first %d objects are kept: raise --max-size for more", len(content.objects))
			}
			content.objects, content.bytes = append(content.objects, encoded), content.bytes+len(encoded)
		}
		return content, nil
	}}
}

// trim removes what is large and tells little. Of the managed fields it keeps who wrote and when, which names the other side of a fight.
func trim(obj *unstructured.Unstructured) {
	writers := obj.GetManagedFields()
	for i := range writers {
		writers[i].FieldsType, writers[i].FieldsV1 = "", nil
	}
	obj.SetManagedFields(writers)

	switch obj.GetKind() {
	case nodeKind.Kind:
		unstructured.RemoveNestedField(obj.Object, "status", "images")
	case kube.CRD.Kind:
		value, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "spec", "versions")
		versions, _ := value.([]any)
		for _, item := range versions {
			version, _ := item.(map[string]any)
			delete(version, "schema")
		}
	}
}
