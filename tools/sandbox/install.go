package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// install applies what an installer would: the namespace, and each operator's RBAC, webhooks and CRDs.
func (s *Sandbox) install(ctx context.Context) error {
	if err := s.client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: Namespace}}); err != nil {
		return err
	}
	return s.applyManifests(ctx)
}

// Upgrade applies the manifests of another checkout over those in use. Operators that start later are its programs.
// Like kubectl apply, it deletes no object. Do not call it while an operator is being started.
func (s *Sandbox) Upgrade(ctx context.Context, root string) error {
	s.opts.Root = root
	return s.applyManifests(ctx)
}

func (s *Sandbox) applyManifests(ctx context.Context) error {
	if _, err := s.applyConfig(ctx, "rbac"); err != nil {
		return err
	}
	if err := s.registerWebhooks(ctx); err != nil {
		return err
	}
	crds, err := s.applyConfig(ctx, "crd")
	if err != nil {
		return err
	}
	for _, crd := range crds {
		if err := s.waitServed(ctx, crd); err != nil {
			return err
		}
	}
	return nil
}

// applyConfig applies <operator>/config/<folder> of every installed operator.
func (s *Sandbox) applyConfig(ctx context.Context, folder string) ([]*unstructured.Unstructured, error) {
	var all []*unstructured.Unstructured
	for _, op := range s.opts.Install {
		objects, err := readManifests(filepath.Join(s.opts.Root, string(op), "config", folder))
		if err != nil {
			return nil, fmt.Errorf("install %s: %w", op, err)
		}
		all = append(all, objects...)
	}
	return all, apply(ctx, s.client, all)
}

func apply(ctx context.Context, c client.Client, objects []*unstructured.Unstructured) error {
	for _, obj := range objects {
		err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner("installer"))
		if err != nil {
			return fmt.Errorf("install %s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
	}
	return nil
}

// waitServed waits until discovery lists the CRD's kind, which is later than Established.
func (s *Sandbox) waitServed(ctx context.Context, manifest *unstructured.Unstructured) error {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(manifest.Object, &crd); err != nil {
		return err
	}
	return s.plane.apiServer.Load().waitUntil(ctx, func(context.Context) error {
		_, err := s.client.RESTMapper().RESTMapping(schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind})
		return err
	})
}

func readManifests(dir string) ([]*unstructured.Unstructured, error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var all []*unstructured.Unstructured
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".yaml" || file.Name() == "kustomization.yaml" {
			continue
		}
		path := filepath.Join(dir, file.Name())
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		objects, err := DecodeYAML(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}

// DecodeYAML returns the objects in a manifest of any number of documents.
func DecodeYAML(manifest []byte) ([]*unstructured.Unstructured, error) {
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest))
	var objects []*unstructured.Unstructured
	for {
		var obj *unstructured.Unstructured // stays nil for an empty document
		switch err := decoder.Decode(&obj); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case obj != nil:
			objects = append(objects, obj)
		}
	}
}
