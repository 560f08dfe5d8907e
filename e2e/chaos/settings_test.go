package chaos

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// setting is a spec that a user has written, and that has been in force.
type setting struct {
	what string
	// obj names the resource, and has the fields.
	obj *unstructured.Unstructured
}

// noteSettings follows a judgement, which has found the spec in force.
func (s *search) noteSettings() {
	what := "the spec with " + s.spec
	if !slices.ContainsFunc(s.settings, func(known setting) bool { return known.what == what }) {
		s.settings = append(s.settings, setting{what, s.Decode(manifest(`{` + specs[s.spec].fields + `}`))[0]})
	}
}

// checkSettings expects each to be in force, or in the history.
func (s *search) checkSettings() error {
	var history struct {
		Revisions []struct{ Object *unstructured.Unstructured }
	}
	output := s.Plugin("", "history", "-o", "json")
	if err := json.Unmarshal([]byte(output.Stdout), &history); err != nil {
		return fmt.Errorf("read the history: %w\n%s", err, output.Stderr)
	}
	var errs []error
	for _, set := range s.settings {
		inForce := s.Unstructured(set.obj)
		if err := s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(inForce), inForce); err != nil {
			return err
		}
		places := []*unstructured.Unstructured{inForce}
		for _, revision := range history.Revisions {
			places = append(places, revision.Object)
		}
		if !slices.ContainsFunc(places, set.isIn) {
			errs = append(errs, fmt.Errorf("%s is neither in force nor in the history:\n%s", set.what, strings.TrimSpace(s.Plugin("", "history").Stdout)))
		}
	}
	return errors.Join(errs...)
}

func (set setting) isIn(obj *unstructured.Unstructured) bool {
	return obj != nil && obj.GetKind() == set.obj.GetKind() && includes(obj.Object["spec"], set.obj.Object["spec"])
}

// includes allows for the defaults that the API server adds, and for an empty list that it drops.
func includes(stored, written any) bool {
	switch written := written.(type) {
	case map[string]any:
		fields, _ := stored.(map[string]any)
		for key, value := range written {
			if !includes(fields[key], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := stored.([]any)
		return slices.EqualFunc(items, written, includes)
	}
	return reflect.DeepEqual(stored, written)
}
