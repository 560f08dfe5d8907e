package health

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/goldenimages"
	ssprender "keelson.dev/hco/internal/model/render/ssp"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/finding"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// reasonNotDeployed is that of Degraded while nothing is wrong but a golden image or the namespace of the templates.
// Virtual machines run without those, so the stack stays available and upgradeable, and the operator ready.
const reasonNotDeployed = "ContentNotDeployed"

const reasonInvalidTemplate = "InvalidTemplate"

// heldBack names the parts of the spec that SSP is not given to act on.
func (p Pass) heldBack() finding.List {
	var held finding.List
	images, _ := goldenimages.InForce(p.Input) // Its problems keep SSP from being rendered, and are reported there.
	for _, image := range images {
		if why := goldenimages.WhyHeld(image); why != "" {
			held = append(held, finding.New(reasonNotDeployed, "the golden image %q is not deployed: %s", image.Name, why))
		}
	}
	if namespace, problems := ssprender.TemplatesNamespace(p.Input); len(problems) > 0 {
		held = append(held, finding.New(reasonNotDeployed, "the templates stay in the namespace %s: %s", namespace,
			conditions.Truncate(problems[0].Error(), maxCauseBytes)))
	}
	return held
}

// withoutImageFaults takes SSP's Degraded condition out of the observation if it is only about golden images,
// so that the rest of what SSP says is judged as usual. It returns that condition as a finding.
func (p Pass) withoutImageFaults(o Observation) (Observation, finding.Finding) {
	if o.Object == nil || !conditions.IsTrue(conditions.Of(o.Object), sspv1.ConditionOnlyImagesDegraded) {
		return o, finding.Finding{}
	}
	fault := o.quoting("Degraded", "cannot deploy a golden image", mendWhatItReports, conditions.Find(conditions.Of(o.Object), conditions.Degraded))
	if fault.Next == nextByReason[reasonInvalidTemplate] {
		fault.Next = cmp.Or(p.nextForBuiltIn(), fault.Next)
	}

	status, _, _ := unstructured.NestedMap(o.Object.Object, "status")
	reported, _ := status["conditions"].([]any)
	status["conditions"] = slices.DeleteFunc(reported, func(item any) bool {
		condition, _ := item.(map[string]any)
		return condition["type"] == conditions.Degraded
	})
	o.Object = &unstructured.Unstructured{Object: maps.Clone(o.Object.Object)}
	o.Object.Object["status"] = status
	return o, shownAs(reasonNotDeployed, fault)
}

// nextForBuiltIn is for a built-in image that SSP cannot deploy, since that has no template to correct. It is "" if there is none.
func (p Pass) nextForBuiltIn() string {
	images, _ := goldenimages.InForce(p.Input)
	failed := p.failedCrons()
	for _, image := range images {
		switch {
		case !image.Status.CommonTemplate || image.Status.Modified || failed.whyNotDeployed(image).Reason != reasonInvalidTemplate:
		case image.Namespace == "":
			return mendWhatItReports
		default:
			return "correct spec.commonBootImageNamespace in the HyperConverged, or make the namespace " + image.Namespace + " ready for images"
		}
	}
	return ""
}

// failedCrons holds what SSP says of the crons that it cannot deploy.
type failedCrons map[types.NamespacedName]CronState

func (p Pass) failedCrons() failedCrons {
	failed := failedCrons{}
	for _, o := range p.Components {
		if o.Kind != sspv1.Owner.Parent.Kind || o.Object == nil {
			continue
		}
		var status sspv1.SSPStatus
		content, _ := o.Object.Object["status"].(map[string]any)
		_ = decode.Into(content, &status) // What is malformed counts as not reported.
		for _, cron := range status.FailedCrons {
			state := CronState{Reason: reasonInvalidTemplate, Message: conditions.Truncate(cron.Message, maxCauseBytes)}
			if storableReason.MatchString(cron.Reason) {
				state.Reason = cron.Reason
			}
			failed[types.NamespacedName{Namespace: cron.Namespace, Name: cron.Name}] = state
		}
	}
	return failed
}

// whyNotDeployed is zero for an image that is deployed.
func (f failedCrons) whyNotDeployed(image hcov1.DataImportCronTemplateStatus) CronState {
	if why := goldenimages.WhyHeld(image); why != "" {
		return CronState{Reason: reasonInvalidTemplate, Message: why}
	}
	if goldenimages.IsWithheld(image) {
		return CronState{Reason: ReasonUnsupportedArchitectures, Message: "No workload node has one of the image's architectures"}
	}
	state := f[cronKey(image.Namespace, image.Name)]
	for _, arch := range goldenimages.ArchitecturesOf(image) {
		state = cmp.Or(state, f[cronKey(image.Namespace, sspv1.VariantName(image.Name, arch))])
	}
	return state
}
