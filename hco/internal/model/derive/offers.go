package derive

import (
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

const strategyField = "uninstallStrategy"

// Guarded returns the specs with the one default that nobody is asked about. With no strategy, deleting a component
// deletes its workloads, so it gets one wherever that restarts nothing.
func Guarded(specs Specs) Specs {
	specs = maps.Clone(specs)
	for kind, spec := range specs {
		c := component.Named(kind)
		if !c.GuardsWorkloads || spec[strategyField] != nil {
			continue
		}
		guarded := map[string]any{}
		maps.Copy(guarded, spec)
		guarded[strategyField] = string(api.BlockUninstallIfWorkloadsExist)
		if len(c.Restarts(spec, guarded, settings.Input{})) == 0 {
			specs[kind] = guarded
		}
	}
	return specs
}

// offers are the defaults that a user is most likely to want.
var offers = []struct{ kind, path, gain string }{
	{kubevirt.Kind, strategyField, "KubeVirt itself refuses its deletion while there are virtual machines; this restarts its pods"},
	{kubevirt.Kind, "workloadUpdateStrategy.workloadUpdateMethods", "machines migrate to the new launcher after an upgrade of KubeVirt"},
	{kubevirt.Kind, configuration + "evictionStrategy", "a drain migrates machines, where there is a second worker"},
	{kubevirt.Kind, configuration + "vmRolloutStrategy", "CPUs and memory can be added to a running machine"},
	{kubevirt.Kind, configuration + "network", "new machines use the masquerade binding, with which they can migrate"},
	{kubevirt.Kind, configuration + "tlsConfiguration", "KubeVirt follows spec.tlsSecurityProfile"},
	{kubevirt.Kind, developer + "featureGates.Snapshot", "machines can be snapshotted and restored"},
	{kubevirt.Kind, developer + "featureGates.VMExport", "disks can be exported"},
	{"CDI", "config.featureGates.HonorWaitForFirstConsumer", "a disk on local storage is imported on the node where its machine will run"},
	{networkaddons.Kind, "kubeMacPool", "machines keep unique MAC addresses"},
}

// Offers lists the defaults that a derived HyperConverged turns down, each with the line to delete.
func Offers(hc *unstructured.Unstructured) (lines []string) {
	add := func(path string, turnedDown any, gain string) {
		if value, _, _ := unstructured.NestedFieldNoCopy(hc.Object, strings.Split(path, ".")...); value == turnedDown {
			lines = append(lines, path+": "+gain)
		}
	}
	images := "spec." + imagesField
	if convert.IsV1(hc) {
		images = convert.V1Text(images)
	}
	add(images, false, "the golden images are imported, and kept up to date")
	lines = append(lines, "the annotation "+hcov1.AnnotationLeaveAlone+": storage that CDI does not know gets an access mode, "+
		"and Prometheus gets KubeVirt's metrics and alerts, which may restart its pods")
	for _, offer := range offers {
		add(component.Named(offer.kind).OverridePath().String()+"."+offer.path, hcov1.Unset, offer.gain)
	}
	return lines
}
