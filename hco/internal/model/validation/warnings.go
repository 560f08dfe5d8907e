package validation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/storage"
	"keelson.dev/shared/api"
	"keelson.dev/shared/ciphers"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Warnings names what the user has set that is deprecated, or that will not do what it says.
// The switch of a product that Keelson does not deploy counts only when it is on.
func Warnings(hc *hcov1.HyperConverged) []string {
	const (
		obsolete = "is deprecated and has no effect"
		narrowed = "reaches the network add-ons without namespaceSelector, matchLabelKeys and mismatchLabelKeys, which they lack"
	)
	spec, gates := hc.Spec, hc.Spec.FeatureGates
	mediated, tls := api.OrZero(spec.MediatedDevicesConfiguration), api.OrZero(spec.TLSSecurityProfile)
	_, ownsBuiltInBinding := spec.NetworkBinding[kubevirt.BuiltInBinding]
	_, hasTuning := hc.Annotations[hcov1.AnnotationTuningPolicy]

	var warnings []string
	for _, w := range []struct {
		set         bool
		field, what string
	}{
		{spec.LocalStorageClassName != "", "spec.localStorageClassName", obsolete},
		{spec.VDDKInitImage != "", "spec.vddkInitImage", obsolete},
		{spec.TektonPipelinesNamespace != "", "spec.tektonPipelinesNamespace", obsolete},
		{spec.TektonTasksNamespace != "", "spec.tektonTasksNamespace", obsolete},
		{api.OrZero(spec.ObsoleteCPUs).MinCPUModel != "", "spec.obsoleteCPUs.minCPUModel", obsolete},
		{gates.AutoResourceLimits != nil, "spec.featureGates.autoResourceLimits", obsolete},
		{gates.DeployKubeVirtIPAMController != nil, "spec.featureGates.deployKubevirtIpamController", obsolete},
		{api.OrZero(gates.DeployTektonTaskResources), "spec.featureGates.deployTektonTaskResources", obsolete},
		{api.OrZero(gates.DeployVMConsoleProxy), "spec.featureGates.deployVmConsoleProxy", obsolete},
		{api.OrZero(gates.EnableApplicationAwareQuota), "spec.featureGates.enableApplicationAwareQuota", obsolete + ": use spec.enableApplicationAwareQuota"},
		{gates.EnableCommonBootImageImport != nil, "spec.featureGates.enableCommonBootImageImport", obsolete + ": use spec.enableCommonBootImageImport"},
		{api.OrZero(gates.EnableManagedTenantQuota), "spec.featureGates.enableManagedTenantQuota", obsolete},
		{gates.NonRoot != nil, "spec.featureGates.nonRoot", obsolete},
		{gates.PrimaryUserDefinedNetworkBinding != nil, "spec.featureGates.primaryUserDefinedNetworkBinding", obsolete},
		{gates.WithHostPassthroughCPU != nil, "spec.featureGates.withHostPassthroughCPU", obsolete},

		{spec.TuningPolicy == kubevirt.TuningHighBurst, "spec.tuningPolicy", "highBurst is deprecated: use annotation"},
		{len(mediated.MediatedDevicesTypes) > 0, "spec.mediatedDevicesConfiguration.mediatedDevicesTypes", "is deprecated: use mediatedDeviceTypes"},
		{slices.ContainsFunc(mediated.NodeMediatedDeviceTypes, func(n hcov1.NodeMediatedDeviceTypes) bool { return len(n.MediatedDevicesTypes) > 0 }),
			"spec.mediatedDevicesConfiguration.nodeMediatedDeviceTypes[].mediatedDevicesTypes", "is deprecated: use mediatedDeviceTypes"},

		{api.OrZero(spec.DeployVMConsoleProxy), "spec.deployVmConsoleProxy", "has no effect: Keelson does not deploy the console proxy"},
		{ownsBuiltInBinding, "spec.networkBinding." + kubevirt.BuiltInBinding, "has no effect: that binding is built in"},
		{spec.KubeSecondaryDNSNameServerIP != "" && !api.OrZero(gates.DeployKubeSecondaryDNS),
			"spec.kubeSecondaryDNSNameServerIP", "has no effect without spec.featureGates.deployKubeSecondaryDNS"},
		{tls.Custom != nil && tls.Type != "" && tls.Type != api.TLSProfileCustom,
			"spec.tlsSecurityProfile.custom", "contradicts the type " + string(tls.Type) + ": KubeVirt follows the first, and others the second"},
		{networkaddons.NarrowsAffinity(spec.Infra.NodePlacement), "spec.infra.nodePlacement.affinity", narrowed},
		{networkaddons.NarrowsAffinity(spec.Workloads.NodePlacement), "spec.workloads.nodePlacement.affinity", narrowed},
		{hasTuning && spec.TuningPolicy != kubevirt.TuningByAnnotation, "the annotation " + hcov1.AnnotationTuningPolicy, "has no effect unless spec.tuningPolicy is annotation"},
		{hc.Annotations[aieAnnotation] == "true", "the annotation " + aieAnnotation, "has no effect: Keelson does not deploy that component"},
	} {
		if w.set {
			warnings = append(warnings, w.field+" "+w.what)
		}
	}

	if err := new(component.Names).Set(hc.Annotations[hcov1.AnnotationForgetComponents]); err != nil {
		warnings = append(warnings, fmt.Sprintf("the annotation %s: %v", hcov1.AnnotationForgetComponents, err))
	}
	for _, name := range api.OrZero(tls.Custom).Ciphers {
		if _, known := ciphers.IANA(name); !known {
			warnings = append(warnings, fmt.Sprintf("%s: KubeVirt does not know %q, and will not offer it", settings.CustomTLSPath.Child("ciphers"), name))
		}
	}
	return slices.Concat(warnings, slipsIn(spec), shadowedImages(hc), unknownKindsLeftAlone(hc), component.Warnings(hc), convert.Warnings(hc))
}

// shadowedImages names the templates that lose their DataSource to another: SSP keeps the last by name.
func shadowedImages(hc *hcov1.HyperConverged) []string {
	images, _ := goldenimages.InForce(settings.Input{HyperConverged: hc}) // component.Validate reports the problems.
	var warnings []string
	winners := map[string]string{}
	for _, image := range slices.Backward(images) {
		if goldenimages.WhyHeld(image) != "" {
			continue
		}
		dataSource := cmp.Or(image.Namespace, sspv1.GoldenImagesNamespace) + "/" + image.Spec.ManagedDataSource
		if winner, taken := winners[dataSource]; taken {
			warnings = append(warnings, fmt.Sprintf("spec.dataImportCronTemplates: %s has no effect, because %s also maintains DataSource %s",
				image.Name, winner, dataSource))
		} else {
			winners[dataSource] = image.Name
		}
	}
	return warnings
}

const aieAnnotation = "hco.kubevirt.io/deployAIE"

// unknownKindsLeftAlone finds a slip that would let HCO edit what the user meant to keep it from.
func unknownKindsLeftAlone(hc *hcov1.HyperConverged) (warnings []string) {
	known := []string{storage.ProfileKind.Kind}
	for _, kind := range monitoring.SelectedKinds {
		known = append(known, kind.Kind)
	}
	for _, listed := range settings.LeftAlone(hc) {
		if !slices.ContainsFunc(known, func(kind string) bool { return strings.EqualFold(kind, listed) }) {
			warnings = append(warnings, fmt.Sprintf("the annotation %s: %q has no effect: choose from %s", hcov1.AnnotationLeaveAlone, listed, strings.Join(known, ", ")))
		}
	}
	return warnings
}
