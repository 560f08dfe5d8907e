package plugin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/derive"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// convertPlain prints the HyperConverged that renders the hand-written resources among some objects.
func (p *plugin) convertPlain(objects plan.Inventory, apiVersion string) error {
	resources := objects.Where(func(obj *unstructured.Unstructured) bool { return slices.Contains(derive.Kinds, obj.GetKind()) })
	if err := cmp.Or(checkKinds(objects), checkHandWritten(resources)); err != nil {
		return err
	}
	deriver, err := derive.New()
	if err != nil {
		return err
	}
	specs := derive.Guarded(derive.SpecsOf(resources))
	hc, err := deriver.HyperConverged(cmp.Or(*p.flags.Namespace, kube.DefaultNamespace), specs)
	if err != nil {
		return fmt.Errorf("the settings cannot be kept: %w", err)
	}
	if err := p.printObject(convert.To[apiVersion](hc)); err != nil {
		return err
	}

	p.notes("warning", component.Warnings(stored.Decode(hc).HyperConverged))
	for _, kind := range derive.Kinds {
		if _, isGiven := specs[kind]; !isGiven && !component.Named(kind).IsOptional() {
			p.note("warning: no " + kind + " was given, so it gets Keelson's defaults; if you have one, give its file too")
		}
	}
	p.notes("next", []string{
		fmt.Sprintf("annotate your own resources %s: \"true\", and add this HyperConverged beside them", ownership.AdoptAnnotation),
		"so that no prune deletes them, also annotate them " + gitops.HowToReleaseAny() + "; once that is applied, remove their files",
	})
	fmt.Fprint(p.ErrOut, listUnder(offersTitle, derive.Offers(convert.To[apiVersion](hc))))
	return nil
}

// checkKinds refuses a misspelt one, whose settings would be left out.
func checkKinds(objects plan.Inventory) error {
	for _, obj := range objects {
		for _, kind := range derive.Kinds {
			suggestion := served.Suggestion(obj.GetKind(), []string{kind})
			if obj.GetKind() != kind && obj.GroupVersionKind().Group == component.Named(kind).Group && suggestion != "" {
				return fmt.Errorf("%s has no kind %q%s", obj.GetAPIVersion(), obj.GetKind(), suggestion)
			}
		}
	}
	return nil
}

func checkHandWritten(resources plan.Inventory) error {
	if len(resources) == 0 {
		return fmt.Errorf("no object has the kind HyperConverged, %s", strings.Join(derive.Kinds, ", "))
	}
	for _, resource := range resources {
		c := component.Named(resource.GetKind())
		_, hasSpec := resource.Object["spec"].(map[string]any)
		stray := slices.DeleteFunc(slices.Sorted(maps.Keys(resource.Object)), func(key string) bool {
			return slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, key)
		})
		switch {
		case resource.GroupVersionKind().Group != c.Group:
			return fmt.Errorf("the apiVersion of %s is %q, and must be %s", c.Kind, resource.GetAPIVersion(), c.GroupVersion())
		case len(resources.OfKind(c.APIKind())) > 1:
			return fmt.Errorf("there are several of the kind %s: give what is really applied, such as the output of 'kubectl kustomize'", c.Kind)
		case !hasSpec && resource.Object["spec"] != nil:
			return fmt.Errorf("the spec of %s must be an object", c.Kind)
		case len(stray) > 0:
			return fmt.Errorf("%s has the key %q beside its spec: is that indented too little?", c.Kind, stray[0])
		}
	}
	return nil
}
