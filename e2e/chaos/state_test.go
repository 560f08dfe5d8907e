package chaos

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/kube"
)

// state describes each object by its name, without what differs between two good runs.
type state map[string]string

var (
	everyObject = client.MatchingLabels{}
	ownedOnly   = client.HasLabels{"keelson.dev/owner"}

	stateKinds = []struct {
		apiVersion, kind string
		which            client.ListOption
	}{
		{"hco.kubevirt.io/v1beta1", "HyperConverged", everyObject},
		{"ssp.kubevirt.io/v1beta3", "SSP", everyObject},
		{"cdi.kubevirt.io/v1beta1", "CDI", everyObject},
		{"cdi.kubevirt.io/v1beta1", "DataSource", everyObject},
		{"cdi.kubevirt.io/v1beta1", "DataImportCron", everyObject},
		{"cdi.kubevirt.io/v1beta1", "DataVolume", everyObject},
		{"kubevirt.io/v1", "KubeVirt", everyObject},
		{"template.openshift.io/v1", "Template", everyObject},
		{"v1", "PersistentVolumeClaim", everyObject},
		{"v1", "Service", ownedOnly},
		{"apps/v1", "Deployment", ownedOnly},
		{"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", ownedOnly},
		{"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", ownedOnly},
		{"rbac.authorization.k8s.io/v1", "Role", ownedOnly},
		{"rbac.authorization.k8s.io/v1", "RoleBinding", ownedOnly},
		{"rbac.authorization.k8s.io/v1", "ClusterRole", ownedOnly},
		{"networking.k8s.io/v1", "NetworkPolicy", ownedOnly},
		{"apiextensions.k8s.io/v1", "CustomResourceDefinition", ownedOnly},
	}

	// pickedSchedule follows from the HyperConverged's UID.
	pickedSchedule = regexp.MustCompile(`\d+ \d+/12 \* \* \*`)
)

// observe takes the operators' version out, so that only a stale one shows. A filter may trim an object, or leave it out.
func (l *lab) observe(version string, filters ...func(*unstructured.Unstructured) bool) (state, error) {
	s := state{}
	for _, k := range stateKinds {
		list := &unstructured.UnstructuredList{}
		list.SetAPIVersion(k.apiVersion)
		list.SetKind(k.kind + "List")
		if err := l.Client.List(l.t.Context(), list, k.which); err != nil && !kube.IsAbsent(err) {
			return nil, err
		}
		for _, obj := range list.Items {
			if slices.ContainsFunc(filters, func(counts func(*unstructured.Unstructured) bool) bool { return !counts(&obj) }) {
				continue
			}
			text := pickedSchedule.ReplaceAllString(describe(&obj), "picked")
			s[kube.Name(k.kind, &obj)] = strings.NewReplacer(`"`+version+`"`, "current", `:`+version+`"`, ":current").Replace(text)
		}
	}
	return s, nil
}

func describe(obj *unstructured.Unstructured) string {
	status, _ := obj.Object["status"].(map[string]any)
	conditions, _ := status["conditions"].([]any)
	holds := map[any]any{}
	for _, item := range conditions {
		condition, _ := item.(map[string]any)
		holds[condition["type"]] = condition["status"]
	}
	spec := obj.Object["spec"]
	if obj.GetKind() == "CustomResourceDefinition" || obj.GetKind() == "Service" { // One is long, and the other has an address.
		spec = nil
	}
	text, _ := json.Marshal([]any{ // JSON content always encodes.
		obj.GetLabels(), obj.GetFinalizers(), obj.GetDeletionTimestamp() != nil, fmt.Sprint(holds),
		status["phase"], status["observedVersion"], status["versions"], spec, obj.Object["rules"], obj.Object["subjects"], obj.Object["objects"],
	})
	return string(text)
}

func (s state) differenceFrom(want state) error {
	var errs []error
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(s)), slices.Collect(maps.Keys(want)))))) {
		if s[name] != want[name] {
			errs = append(errs, fmt.Errorf("%s is\n%s\nand should be\n%s", name, s[name], want[name]))
		}
	}
	return errors.Join(errs[:min(len(errs), 5)]...)
}

// healthy returns the installed version.
func (l *lab) healthy() (string, error) {
	hc := the.HyperConverged()
	if err := l.Client.Get(l.t.Context(), client.ObjectKeyFromObject(hc), hc); err != nil {
		return "", err
	}
	if hc.Status.SystemHealthStatus != hcov1.SystemHealthHealthy || hc.Status.ObservedGeneration != hc.Generation || hc.DeletionTimestamp != nil {
		return "", fmt.Errorf("not healthy: %+v", hc.Status.Components)
	}
	return hc.Status.Versions[0].Version, nil
}

func (l *lab) gone(obj client.Object) error {
	if err := l.Client.Get(l.t.Context(), client.ObjectKeyFromObject(obj), obj); err != nil {
		return client.IgnoreNotFound(err)
	}
	return fmt.Errorf("%s is still there", obj.GetName())
}
