// Package gitops tells which tool applies an object, and so would undo a change that is made by hand.
package gitops

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	argoCD = "Argo CD"
	flux   = "Flux"
	helm   = "Helm"

	// ChartManager is the field manager of the chart's hook, which applies the HyperConverged in Helm's place.
	ChartManager = "keelson-chart"
)

// Installer names the GitOps tool or the package manager that manages an object, or is "".
func Installer(obj metav1.Object) string {
	switch {
	case Tool(obj) != "":
		return Tool(obj)
	case obj.GetLabels()["olm.owner"] != "":
		return "OLM"
	case obj.GetAnnotations()["meta.helm.sh/release-name"] != "", hasManager(obj, ChartManager):
		return helm
	}
	return ""
}

// Tool names the GitOps tool that applies an object, or is "".
func Tool(obj metav1.Object) string {
	switch labels := obj.GetLabels(); {
	case hasManager(obj, "argocd"), obj.GetAnnotations()["argocd.argoproj.io/tracking-id"] != "":
		return argoCD
	case hasManager(obj, "kustomize-controller"), labels["kustomize.toolkit.fluxcd.io/name"] != "",
		hasManager(obj, "helm-controller"), labels["helm.toolkit.fluxcd.io/name"] != "":
		return flux
	}
	return ""
}

// SourceOf says where an installer takes its objects from.
func SourceOf(installer string) string {
	switch installer {
	case argoCD, flux:
		return "Git"
	case helm:
		return "the release's values"
	}
	return "its source"
}

func hasManager(obj metav1.Object, prefix string) bool {
	return slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return strings.HasPrefix(entry.Manager, prefix) })
}
