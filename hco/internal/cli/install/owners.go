package install

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/hco/internal/cli/operators"
	"keelson.dev/shared/ownership"
)

// Label marks what an install has applied. Its value is keelson, or the name of a peer.
const Label = "keelson.dev/installed"

const keelsonName = "keelson"

func isMarked(obj metav1.Object) bool {
	value := obj.GetLabels()[Label]
	return value != "" && value != keelsonName
}

// isKeelsons reports whether an object comes from Keelson's manifests, whoever has applied them.
func isKeelsons(obj metav1.Object) bool {
	return slices.Contains(operators.Names(), obj.GetLabels()[ownership.NameLabel])
}

// installerOf names the tool that manages an object, and would undo an upgrade that it did not make.
func installerOf(obj metav1.Object) string {
	switch {
	case GitOpsTool(obj) != "":
		return GitOpsTool(obj)
	case obj.GetLabels()["olm.owner"] != "":
		return "OLM"
	case obj.GetAnnotations()["meta.helm.sh/release-name"] != "":
		return "Helm"
	}
	return ""
}

// GitOpsTool names the GitOps tool that applies an object, or is "".
func GitOpsTool(obj metav1.Object) string {
	for _, entry := range obj.GetManagedFields() {
		switch {
		case strings.HasPrefix(entry.Manager, "argocd"):
			return "Argo CD"
		case entry.Manager == "kustomize-controller", entry.Manager == "helm-controller":
			return "Flux"
		}
	}
	return ""
}
