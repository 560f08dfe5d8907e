package catalog

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
	"keelson.dev/ssp/internal/templates"
)

var templatesNamespace = operand.Namespace.Ref("", "openshift")

func templatesInput() operand.Input {
	in := input()
	in.SSP.Spec.CommonTemplates.Namespace = templatesNamespace.Name
	return in
}

func withTemplatesNamespace() operand.Observed {
	return operand.Observed{templatesNamespace: &corev1.Namespace{ObjectMeta: templatesNamespace.Meta()}}
}

func baseTemplate(ref operand.Ref, version string, more ...map[string]string) *metav1.PartialObjectMetadata {
	obj := &metav1.PartialObjectMetadata{ObjectMeta: ref.Meta()}
	obj.ResourceVersion = "7"
	obj.Labels = map[string]string{templates.LabelType: templates.TypeBase, templates.LabelVersion: version}
	for _, labels := range more {
		maps.Copy(obj.Labels, labels)
	}
	return obj
}

func bootImage(t *testing.T, want operand.Want) string {
	t.Helper()
	obj, ok := want.Complete().Object.(*unstructured.Unstructured)
	require.True(t, ok)
	parameters, _, _ := unstructured.NestedSlice(obj.Object, "parameters")
	for _, item := range parameters {
		if parameter, _ := item.(map[string]any); parameter["name"] == "DATA_SOURCE_NAME" {
			value, _ := parameter["value"].(string)
			return value
		}
	}
	return ""
}

func TestTemplatesFollowTheArchitectures(t *testing.T) {
	mixed := &sspv1.Cluster{ControlPlaneArchitectures: []string{"arm64"}, WorkloadArchitectures: []string{"amd64", "arm64"}}
	for name, tc := range map[string]struct {
		cluster  *sspv1.Cluster
		multiple bool
		count    int
		images   map[string]string
	}{
		"the operator's own":  {nil, false, 90, map[string]string{"fedora-server-small": "fedora"}},
		"the control plane's": {mixed, false, 35, map[string]string{"fedora-server-small-arm64": "fedora"}},
		"all of them":         {mixed, true, 125, map[string]string{"fedora-server-small": "fedora-amd64", "fedora-server-small-arm64": "fedora-arm64"}},
	} {
		t.Run(name, func(t *testing.T) {
			in := templatesInput()
			in.SSP.Spec.Cluster, in.SSP.Spec.EnableMultipleArchitectures = tc.cluster, &tc.multiple
			plan := commonTemplates.Plan(in, withTemplatesNamespace())
			assert.Empty(t, plan.Off)
			assert.Len(t, plan.Wants, tc.count)
			for name, image := range tc.images {
				want, _ := wantFor(plan, operand.Template.Ref("openshift", name))
				assert.Equal(t, image, bootImage(t, want))
			}
		})
	}
}

func TestTemplatesBootFromTheWellKnownImages(t *testing.T) {
	for arch, images := range operand.WellKnownImages {
		in := templatesInput()
		in.Architecture = arch
		used := map[string]bool{}
		for _, want := range commonTemplates.Plan(in, withTemplatesNamespace()).Wants {
			used[bootImage(t, want)] = true
		}
		assert.ElementsMatch(t, images, slices.Collect(maps.Keys(used)), arch)
	}
}

func TestTemplatesAreOff(t *testing.T) {
	terminating := withTemplatesNamespace()
	terminating[templatesNamespace].SetDeletionTimestamp(new(metav1.Now()))
	elsewhere := operand.Template.Ref("former", "fedora-server-small")

	for reason, tc := range map[string]struct {
		arch     string
		observed operand.Observed
	}{
		"namespace openshift does not exist":                {"amd64", operand.Observed{}},
		"namespace openshift is being deleted":              {"amd64", terminating},
		`there are no templates for architecture "riscv64"`: {"riscv64", withTemplatesNamespace()},
	} {
		t.Run(reason, func(t *testing.T) {
			in := templatesInput()
			in.Architecture = tc.arch
			tc.observed[elsewhere] = ours(baseTemplate(elsewhere, templates.Version))
			ownership.Stamp("Template", tc.observed[elsewhere])
			plan := commonTemplates.Plan(in, tc.observed)
			assert.Equal(t, reason, plan.Off)
			assert.Empty(t, plan.Wants)
			assert.Empty(t, plan.Findings)
			assert.Contains(t, plan.Claims(), elsewhere)
		})
	}
	assert.Contains(t, Footprint(templatesInput()), operand.Template.Ref("openshift", "fedora-server-small"))
}

func TestFateOfATemplate(t *testing.T) {
	const older, current, newer = "v0.9.0", templates.Version, "v0.100.0"
	type marks = []map[string]string
	var (
		our       = map[string]string{ownership.OwnerLabel: operand.Owner.Operator}
		upstreams = map[string]string{ownership.ManagedByLabel: operand.Owner.Operator}
		arm       = map[string]string{sspv1.LabelArchitecture: "arm64"}
		notBase   = map[string]string{templates.LabelType: "vm"}
	)
	for name, tc := range map[string]struct {
		key, version string
		marks        marks
		fate         string
	}{
		"bundled, upstream's":             {"openshift/fedora-server-small", older, marks{upstreams}, "applied"},
		"bundled, with an edited version": {"openshift/fedora-server-small", newer, marks{our}, "applied"},
		"bundled, older and unmarked":     {"openshift/fedora-server-small", older, nil, "adopted"},
		"a user's, with a bundled name":   {"openshift/fedora-server-small", older, marks{notBase}, "in the way"},
		"older, ours":                     {"openshift/old", older, marks{our}, "deprecated"},
		"older, upstream's":               {"openshift/old", older, marks{upstreams}, "deprecated"},
		"older, unmarked":                 {"openshift/old", older, nil, "deprecated"},
		"newer, upstream's":               {"openshift/new", newer, marks{upstreams, arm}, "untouched"},
		"a user's":                        {"openshift/mine", older, marks{notBase}, "untouched"},
		"a user's, with an odd version":   {"openshift/mine", "latest", nil, "untouched"},
		"a user's renamed copy":           {"openshift/mine", current, marks{our}, "untouched"},
		"a user's copy elsewhere":         {"home/fedora-server-small", current, marks{our, notBase}, "untouched"},
		"absent architecture":             {"openshift/fedora-server-small-arm64", current, marks{our, arm}, "pruned"},
		"absent architecture, older":      {"openshift/old", older, marks{our, arm}, "pruned"},
		"absent architecture, unproven":   {"openshift/old", older, marks{upstreams, arm}, "deprecated"},
		"absent architecture, unmarked":   {"openshift/old", older, marks{arm}, "deprecated"},
		"former namespace":                {"former/fedora-server-small", current, marks{our}, "pruned"},
		"former namespace, older":         {"former/old", older, marks{our}, "pruned"},
	} {
		t.Run(name, func(t *testing.T) {
			namespace, name, _ := strings.Cut(tc.key, "/")
			ref, observed := operand.Template.Ref(namespace, name), withTemplatesNamespace()
			observed[ref] = baseTemplate(ref, tc.version, tc.marks...)
			if observed[ref].GetLabels()[ownership.OwnerLabel] != "" {
				ownership.Stamp("Template", observed[ref])
			}
			if namespace == "former" {
				plan := commonTemplates.Plan(templatesInput(), observed)
				assert.Equal(t, "untouched", fateOf(ref, plan, observed), "the new namespace has none yet")
				for _, want := range plan.Wants {
					observed[want.Ref()] = want.Object
				}
			}
			assert.Equal(t, tc.fate, fateOf(ref, commonTemplates.Plan(templatesInput(), observed), observed))
		})
	}
}

func fateOf(ref operand.Ref, plan operand.Plan, observed operand.Observed) string {
	switch want, wanted := wantFor(plan, ref); {
	case wanted && want.Object.GetLabels()[templates.Deprecated] == "true":
		return "deprecated"
	case wanted && want.Adopt:
		return "adopted"
	case wanted && observed.IsOurs(ref):
		return "applied"
	case wanted:
		return "in the way"
	case observed.IsOurs(ref) && !slices.Contains(plan.Claims(), ref):
		return "pruned"
	}
	return "untouched"
}

func TestDeprecationRemovesOnlySearchLabels(t *testing.T) {
	ref, observed := operand.Template.Ref("openshift", "old"), withTemplatesNamespace()
	search := map[string]string{
		"os.template.kubevirt.io/old": "true", "workload.template.kubevirt.io/server": "true",
		"flavor.template.kubevirt.io/tiny": "true", templates.LabelDefault: "true",
	}
	observed[ref] = baseTemplate(ref, "v0.1.0", search, map[string]string{"team": "a"})

	want, _ := wantFor(commonTemplates.Plan(templatesInput(), observed), ref)
	assert.ElementsMatch(t, slices.Collect(maps.Keys(search)), want.RemovedLabels)
	assert.False(t, operand.Owner.Recognizes(want.Object), "it may be a user's copy")
	assert.Equal(t, new("7"), want.IfVersion, "a deleted one must not come back empty")
}
