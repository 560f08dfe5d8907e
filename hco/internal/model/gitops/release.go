package gitops

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

// keepAnnotations stop each tool from deleting an object that has left its source.
var keepAnnotations = map[string]string{
	flux:   "kustomize.toolkit.fluxcd.io/prune: disabled",
	argoCD: "argocd.argoproj.io/sync-options: Prune=false,Delete=false",
	helm:   "helm.sh/resource-policy: keep",
}

// HowToRelease says how to take a resource that HCO is to write out of the tool that applies it. It is empty if none does,
// or if the user has begun, since the tool's labels stay for ever.
func HowToRelease(obj *unstructured.Unstructured) finding.Finding {
	tool, source := Installer(obj), "Git"
	keep := keepAnnotations[tool]
	// Flux leaves the pruning of a HelmRelease to Helm.
	if tool == helm || obj.GetLabels()["helm.toolkit.fluxcd.io/name"] != "" {
		keep, source = keepAnnotations[helm], "the chart"
	}
	key, values, _ := strings.Cut(keep, ": ")
	noPrune, _, _ := strings.Cut(values, ",")
	if keep == "" || strings.Contains(obj.GetAnnotations()[key], noPrune) {
		return finding.Finding{}
	}
	return finding.New(finding.Contested, "%s applies %s, and would undo what HCO changes there; taking it out of %s as it is would delete it",
		tool, kube.Name(obj.GetKind(), obj), source).
		WithNext("in %s, give it the annotation '%s'; once that is applied, remove its file", source, keep)
}

// HowToReleaseAny is the advice for a file, which does not tell which tool applies it.
func HowToReleaseAny() string {
	return "'" + keepAnnotations[flux] + "' for Flux, '" + keepAnnotations[argoCD] + "' for Argo CD, or '" + keepAnnotations[helm] + "' for Helm"
}
