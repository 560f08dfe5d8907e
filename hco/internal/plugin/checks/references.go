package checks

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"keelson.dev/hco/internal/plugin/references"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// named is an object that the HyperConverged names.
type named struct {
	references.Reference
	// by is the field or the image that names it.
	by      string
	missing Verdict
	exists  fact[bool]
}

// wanted lists each named object once, with the verdict on its absence.
func (seen Observation) wanted() (all []named) {
	listed := map[references.Reference]bool{}
	add := func(by string, missing Verdict, refs []references.Reference) {
		for _, ref := range refs {
			if !listed[ref] {
				listed[ref] = true
				all = append(all, named{Reference: ref, by: seen.wording.Text(by), missing: missing})
			}
		}
	}
	kubeVirt, cdi, stops := seen.rendered.value.kubeVirt.Configuration, api.OrZero(seen.rendered.value.cdi.Config), seen.stopsWorkloads()

	// virt-handler's pods join the migration network, so KubeVirt is not Available without it.
	add("spec.liveMigrationConfig.network", Failed, references.ToNetwork(seen.kubeVirtHome(), kubeVirt.Migrations.Network))
	for _, name := range slices.Sorted(maps.Keys(seen.input.Spec.NetworkBinding)) {
		// A name without a namespace is looked up beside each virtual machine.
		if network := kubeVirt.Network.Binding[name].NetworkAttachmentDefinition; strings.Contains(network, "/") {
			add("spec.networkBinding."+name, stops, references.ToNetwork("", network))
		}
	}
	add("spec.defaultRuntimeClass", stops, references.To(references.RuntimeClass, "", kubeVirt.DefaultRuntimeClass))
	add("spec.vmStateStorageClass", stops, references.To(references.StorageClass, "", kubeVirt.VMStateStorageClass))
	add("spec.scratchSpaceStorageClass", stops, references.To(references.StorageClass, "", cdi.ScratchSpaceStorageClass))

	for _, image := range seen.rendered.value.ssp.CommonTemplates.DataImportCronTemplates {
		by, namespace := "the image "+image.Name, cmp.Or(image.Namespace, sspv1.GoldenImagesNamespace)
		if namespace != sspv1.GoldenImagesNamespace { // SSP makes that one.
			add(by, stops, references.To(kube.Namespace, "", namespace))
		}
		add(by, stops, references.OfCron(namespace, image.Spec))
		if operator := seen.realCDI.value; operator != nil {
			add("CDI's poller for "+by, stops, references.OfPoller(operator.Deployment.Namespace, image.Spec))
		}
	}
	for _, class := range slices.Sorted(maps.Keys(api.OrZero(cdi.FilesystemOverhead).StorageClass)) {
		add("spec.filesystemOverhead", Warning, references.To(references.StorageClass, "", class))
	}
	return all
}

// observeNamed asks for metadata alone, so that no Secret's data is ever sent.
func (seen *Observation) observeNamed(ctx context.Context, o *observer) {
	if seen.rendered.err != nil {
		return
	}
	seen.named = seen.wanted()
	for i, each := range seen.named {
		obj, err := kube.GetMetadata(ctx, o, each.Kind, each.ObjectKey)
		seen.named[i].exists = factOf(obj != nil, err)
	}
}

func checkReferences(seen Observation) (results []Result) {
	if seen.rendered.err != nil {
		return unrendered
	}
	for _, each := range seen.named {
		if each.exists.err != nil {
			results = append(results, unread(each.String()+", which "+each.by+" names", each.exists.err))
		} else if !each.exists.value {
			results = append(results, result(each.missing, "%s names %s, which does not exist", each.by, each).withFix("create it, or correct the name"))
		}
	}
	if len(seen.named) == 0 {
		return nil
	}
	return orPassed(results, "all that the HyperConverged names exists")
}
