// Package kubevirt renders the spec of the KubeVirt resource.
package kubevirt

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

const (
	// Kind is the kind of the resource.
	Kind = "KubeVirt"
	// Role is the value of its component label.
	Role = "compute"
	// OverrideField names its entry in spec.overrides.
	OverrideField = "kubevirt"
	// VersionField is the field of its status that holds the running version.
	VersionField = "observedKubeVirtVersion"
)

// Spec returns the wanted spec, and what is wrong with the input.
func Spec(in settings.Input) (any, field.ErrorList) {
	certs, certProblems := settings.CertConfig(in.Spec)
	updates, updateProblems := workloadUpdates(in.Spec.WorkloadUpdateStrategy)
	configuration, configurationProblems := configurationOf(in)
	found := discover(in)
	return &foreign.KubeVirtSpec{
		ProductName:             settings.ProductName,
		ProductComponent:        Role,
		ProductVersion:          settings.FixedVersion,
		ServiceMonitorNamespace: in.Namespace,
		UninstallStrategy:       settings.ComponentStrategy(in),
		WorkloadUpdateStrategy:  updates,
		Certificates:            foreign.CertificateRotation{SelfSigned: certs},
		Infra:                   infraGroup(in),
		Workloads:               foreign.PodGroup{NodePlacement: in.Spec.Workloads.NodePlacement},
		Configuration:           configuration,
		MonitorNamespace:        found.MonitorNamespace,
		MonitorAccount:          found.MonitorAccount,
		Customizations:          ForKubeletRoot(found.KubeletRoot),
	}, slices.Concat(certProblems, updateProblems, configurationProblems, settings.CheckTLS(in.Spec), settings.CheckInfra(in.Spec), settings.CheckWorkloads(in.Spec))
}

// workloadUpdates leaves an empty list out: to KubeVirt that means no automatic update, and it has no default.
func workloadUpdates(strategy hcov1.WorkloadUpdateStrategy) (hcov1.WorkloadUpdateStrategy, field.ErrorList) {
	if len(strategy.WorkloadUpdateMethods) == 0 {
		strategy.WorkloadUpdateMethods = nil
	}
	problems := settings.Canonicalize(&strategy.BatchEvictionInterval, settings.SpecPath.Child("workloadUpdateStrategy", "batchEvictionInterval"))
	return strategy, problems
}

// keepProductVersion keeps the productVersion of an existing resource, unless a patch sets another.
func keepProductVersion(spec map[string]any, in settings.Input) {
	const key = "productVersion"
	existing := in.Existing[Kind]
	if existing == nil || spec[key] != settings.FixedVersion {
		return
	}
	delete(spec, key)
	if value, found, _ := unstructured.NestedString(existing.Object, "spec", key); found {
		spec[key] = value
	}
}

// Annotations returns the wanted annotations.
func Annotations(in settings.Input) map[string]string {
	annotations := settings.Remember(discover(in))
	annotations[spareNodesAnnotation] = strings.Join(spareNodes(in), ",")
	if api.OrZero(in.Spec.FeatureGates.AlignCPUs) {
		annotations["alpha.kubevirt.io/EmulatorThreadCompleteToEvenParity"] = ""
	}
	return annotations
}

// AfterPatch fits the patched spec to the KubeVirt that is installed.
func AfterPatch(spec map[string]any, in settings.Input) {
	keepProductVersion(spec, in)
	fitGatesToEmulation(spec)
	disableUnaskedGates(spec, in)
}

// Warnings says how KubeVirt will differ from what a user may expect, because of the cluster.
func Warnings(in settings.Input) []string {
	return slices.Concat(NodeWarnings(in), gateWarnings(in), kubeletWarnings(in))
}

// NodeWarnings are those of them that follow from the Nodes.
func NodeWarnings(in settings.Input) []string {
	return slices.Concat(DrainWarnings(in), SwapWarnings(overcommitInForce(in), in.Cluster))
}
