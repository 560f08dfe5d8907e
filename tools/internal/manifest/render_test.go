package manifest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	podsecurity "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"keelson.dev/tools/internal/release"
)

const root = "../../.."

var rel = release.Release{Version: "1.2.3", Registry: "example.com/keelson"}

func render(t *testing.T, operators ...release.Operator) Manifest {
	t.Helper()
	m, err := Render(root, rel, operators...)
	require.NoError(t, err)
	return m
}

func all[T any](t *testing.T, m Manifest, kinds ...string) []*T {
	t.Helper()
	var found []*T
	for _, obj := range m {
		if slices.Contains(kinds, obj.GetKind()) {
			typed, err := Decode[T](obj)
			require.NoError(t, err)
			found = append(found, typed)
		}
	}
	require.NotEmpty(t, found)
	return found
}

func TestPodsAreRestricted(t *testing.T) {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	require.NoError(t, err)
	restricted := podsecurity.LevelVersion{Level: podsecurity.LevelRestricted, Version: podsecurity.LatestVersion()}

	for _, deployment := range all[appsv1.Deployment](t, render(t, release.Operators()...), "Deployment") {
		t.Run(deployment.Name, func(t *testing.T) {
			pod := deployment.Spec.Template
			verdict := policy.AggregateCheckResults(evaluator.EvaluatePod(restricted, &pod.ObjectMeta, &pod.Spec))
			assert.True(t, verdict.Allowed, verdict.ForbiddenDetail())
			for _, container := range pod.Spec.Containers {
				assert.Equal(t, new(true), container.SecurityContext.ReadOnlyRootFilesystem)
				assert.Len(t, container.Resources.Requests, 2)
				assert.NotNil(t, container.ReadinessProbe)
				assert.NotNil(t, container.LivenessProbe)
			}
		})
	}
}

func TestRolesHaveNoWildcardAndNoClusterWideSecrets(t *testing.T) {
	// A Role has no field that a ClusterRole lacks.
	for _, role := range all[rbacv1.ClusterRole](t, render(t, release.Operators()...), "Role", "ClusterRole") {
		for _, rule := range role.Rules {
			words := slices.Concat(rule.APIGroups, rule.Resources, rule.Verbs, rule.ResourceNames, rule.NonResourceURLs)
			assert.NotContains(t, strings.Join(words, " "), "*", "%s %s", role.Kind, role.Name)
			if slices.Contains(rule.Resources, "secrets") {
				assert.Equal(t, "Role", role.Kind, role.Name)
				assert.NotEmpty(t, rule.ResourceNames, "OLM widens Role %s to every namespace", role.Name)
			}
		}
	}
}

func TestTheViewerOnlyReadsAndIsBoundToNobody(t *testing.T) {
	const name = "keelson-viewer"
	m := render(t, release.HCO)
	roles := all[rbacv1.ClusterRole](t, m, "ClusterRole")
	i := slices.IndexFunc(roles, func(role *rbacv1.ClusterRole) bool { return role.Name == name })
	require.NotEqual(t, -1, i)
	for _, rule := range roles[i].Rules {
		assert.Subset(t, []string{"get", "list", "watch"}, rule.Verbs)
		for _, resource := range rule.Resources {
			// Some subresources, such as pods/exec and nodes/proxy, run commands on a get.
			assert.False(t, resource == "secrets" || strings.Contains(resource, "/") && resource != "pods/log", resource)
		}
	}
	for _, binding := range all[rbacv1.ClusterRoleBinding](t, m, "RoleBinding", "ClusterRoleBinding") {
		assert.NotEqual(t, name, binding.RoleRef.Name)
	}
}

// A client-side apply keeps a copy of each object in an annotation.
func TestObjectsFitTheLastAppliedAnnotation(t *testing.T) {
	const room = 1024 // for the key, and other annotations
	for _, obj := range render(t, release.Operators()...) {
		text, err := obj.MarshalJSON()
		require.NoError(t, err)
		assert.Less(t, len(text), validation.TotalAnnotationSizeLimitB-room, "%s %s", obj.GetKind(), obj.GetName())
	}
}

func TestHCOExpectsOnlyTheVersionsThatComeWithIt(t *testing.T) {
	for name, test := range map[string]struct {
		operators []release.Operator
		want      []string
	}{
		"complete":    {release.Complete().Operators, []string{"SSP_VERSION=1.2.3", "CDI_VERSION=1.2.3"}},
		"without CDI": {release.WithoutCDI().Operators, []string{"SSP_VERSION=1.2.3"}},
		"alone":       {[]release.Operator{release.HCO}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			container := all[appsv1.Deployment](t, render(t, test.operators...), "Deployment")[0].Spec.Template.Spec.Containers[0]
			assert.Equal(t, "example.com/keelson/hco-operator:1.2.3", container.Image)
			var got []string
			for _, env := range container.Env {
				if strings.HasSuffix(env.Name, "_VERSION") {
					got = append(got, env.Name+"="+env.Value)
				}
			}
			assert.Equal(t, test.want, got)
		})
	}
}

func TestWithoutCDIDefinesNothingOfTheRealOne(t *testing.T) {
	for _, obj := range render(t, release.WithoutCDI().Operators...) {
		assert.NotContains(t, obj.GetName(), "cdi")
	}
}

func TestOperatorsShareNoObject(t *testing.T) {
	seen := map[string]bool{}
	for _, obj := range slices.Concat(Namespace(), render(t, release.Operators()...)) {
		id := obj.GetKind() + " " + obj.GetName()
		assert.False(t, seen[id], "deleting one operator would take %s from another", id)
		seen[id] = true
		assert.NotContains(t, obj.GetLabels(), "keelson.dev/owner", "an operator would take %s for its own work", id)
	}
}

func TestBasesNameTheDefaultImages(t *testing.T) {
	makefile, err := os.ReadFile(filepath.Join(root, "Makefile"))
	require.NoError(t, err)
	version := regexp.MustCompile(`(?m)^VERSION +\?= (\S+)`).FindSubmatch(makefile)
	require.NotNil(t, version)
	defaults := release.Release{Version: string(version[1]), Registry: "localhost/keelson"}

	for _, op := range release.Operators() {
		base, err := kustomize(filepath.Join(root, string(op), "config"))
		require.NoError(t, err)
		assert.Equal(t, defaults.Image(op), all[appsv1.Deployment](t, base, "Deployment")[0].Spec.Template.Spec.Containers[0].Image)
	}
}

func TestNoGitOpsToolPrunesWhatHoldsData(t *testing.T) {
	guarded := Namespace()
	for _, obj := range render(t, release.Operators()...) {
		if obj.GetKind() == "CustomResourceDefinition" {
			guarded = append(guarded, obj)
		}
	}
	require.Len(t, guarded, 4)
	for _, obj := range guarded {
		assert.Subset(t, obj.GetAnnotations(), map[string]string{
			"argocd.argoproj.io/sync-options": "Prune=false,Delete=false", "kustomize.toolkit.fluxcd.io/prune": "disabled",
		}, obj.GetName())
	}
}
