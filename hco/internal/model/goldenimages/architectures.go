package goldenimages

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// imageArchitectures are the architectures that the built-in images are published for, and the only ones that SSP accepts.
var imageArchitectures = []string{"amd64", "arm64", "s390x"}

// LastArchitectures returns what the SSP resource among the existing components was last told of the Nodes.
func LastArchitectures(existing []*unstructured.Unstructured) (last sspv1.Cluster) {
	for _, obj := range existing {
		if obj.GetKind() == sspv1.Owner.Parent.Kind {
			last.ControlPlaneArchitectures, _, _ = unstructured.NestedStringSlice(obj.Object, "spec", "cluster", "controlPlaneArchitectures")
			last.WorkloadArchitectures, _, _ = unstructured.NestedStringSlice(obj.Object, "spec", "cluster", "workloadArchitectures")
		}
	}
	return last
}

// SSPCluster returns the architectures that SSP should provide for, or nil if none is known.
//
// In multi-architecture mode, leaving one out deletes its images. So a role that no Node has keeps its
// last architectures. With no workload Node, every Node counts as one, because many clusters label no workers.
func SSPCluster(in settings.Input) *sspv1.Cluster {
	controlPlane, workloads := in.Cluster.ControlPlaneArchitectures, in.Cluster.WorkloadArchitectures
	if AsksForMultiArch(in.HyperConverged) {
		if len(controlPlane) == 0 {
			controlPlane = in.LastArchitectures.ControlPlaneArchitectures
		}
		if len(workloads) == 0 {
			workloads = slices.Concat(in.LastArchitectures.WorkloadArchitectures, in.Cluster.Architectures)
		}
	}
	controlPlane, workloads = intersect(controlPlane, imageArchitectures), intersect(workloads, imageArchitectures)
	if len(controlPlane)+len(workloads) == 0 {
		return nil
	}
	return &sspv1.Cluster{ControlPlaneArchitectures: controlPlane, WorkloadArchitectures: workloads}
}

// AsksForMultiArch reports whether golden images are wanted in every architecture.
func AsksForMultiArch(hc *hcov1.HyperConverged) bool {
	return api.OrZero(hc.Spec.FeatureGates.EnableMultiArchBootImageImport)
}

// IsMultiArch is false until an architecture is known, since SSP refuses the mode without one.
func IsMultiArch(in settings.Input) bool {
	return AsksForMultiArch(in.HyperConverged) && SSPCluster(in) != nil
}

// narrow leaves in an image's annotation the architectures to import it for. Outside multi-architecture
// mode it leaves no annotation.
func narrow(image *hcov1.DataImportCronTemplateStatus, in settings.Input) {
	supported := ArchitecturesOf(*image)
	if len(supported) == 0 || !IsMultiArch(in) {
		delete(image.Annotations, sspv1.AnnotationArchitectures)
		return
	}
	image.Status.OriginalSupportedArchitectures = strings.Join(supported, ",")
	wanted := SSPCluster(in).WorkloadArchitectures
	if WhyHeld(*image) == "" { // The list of a held image may be wrong too, and leaving an architecture out would end its import.
		wanted = intersect(supported, wanted)
	}
	image.Annotations[sspv1.AnnotationArchitectures] = strings.Join(wanted, ",")
}

// ArchitecturesOf returns the architectures in an image's annotation. An image in force has a cron for each.
func ArchitecturesOf(image hcov1.DataImportCronTemplateStatus) []string {
	return sspv1.ParseArchitectures(image.Annotations[sspv1.AnnotationArchitectures])
}

// IsWithheld reports whether an image is kept from SSP, because no workload could boot it.
func IsWithheld(image hcov1.DataImportCronTemplateStatus) bool {
	return image.Status.OriginalSupportedArchitectures != "" && len(ArchitecturesOf(image)) == 0
}

// intersect returns what both lists hold, sorted.
func intersect(a, b []string) []string {
	return sets.List(sets.New(a...).Intersection(sets.New(b...)))
}
