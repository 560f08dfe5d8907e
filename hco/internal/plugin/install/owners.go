package install

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/hco/internal/plugin/operators"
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
