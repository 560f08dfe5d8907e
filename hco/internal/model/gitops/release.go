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

// HowToRelease says how to take a resource that HCO is to write out of the tool that applies it. It is empty if none does.
func HowToRelease(obj *unstructured.Unstructured) finding.Finding {
	keep, source := keepAnnotationFor(obj)
	if keep == "" {
		return finding.Finding{}
	}
	f := finding.New(finding.Contested, "%s applies %s, and would undo what HCO changes there", Installer(obj), kube.Name(obj.GetKind(), obj))
	if IsKept(obj) {
		return f.WithNext("remove its file from %s once it is handed over; it is safe from a prune", source)
	}
	f.Message += "; taking it out of " + source + " as it is would delete it"
	return f.WithNext("in %s, give it the annotation '%s'; once that is applied, remove its file", source, keep)
}

// IsKept reports whether the tool would leave the resource in place if its file went.
func IsKept(obj *unstructured.Unstructured) bool {
	keep, _ := keepAnnotationFor(obj)
	key, values, _ := strings.Cut(keep, ": ")
	noPrune, _, _ := strings.Cut(values, ",")
	return strings.Contains(obj.GetAnnotations()[key], noPrune)
}

func keepAnnotationFor(obj *unstructured.Unstructured) (annotation, source string) {
	// Flux leaves the pruning of a HelmRelease to Helm.
	if Installer(obj) == helm || obj.GetLabels()["helm.toolkit.fluxcd.io/name"] != "" {
		return keepAnnotations[helm], "the chart"
	}
	return keepAnnotations[Installer(obj)], "Git"
}

// HowToReleaseAny is the advice for a file, which does not tell which tool applies it.
func HowToReleaseAny() string {
	return "'" + keepAnnotations[flux] + "' for Flux, '" + keepAnnotations[argoCD] + "' for Argo CD, or '" + keepAnnotations[helm] + "' for Helm"
}
