package health

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/redact"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// These keep the status far below the size that etcd allows an object.
const (
	maxListedImages     = 200
	maxListedBytes      = 200 << 10
	maxCronMessageBytes = 256
)

// The reasons for which a golden image is not up to date although nothing need be wrong.
const (
	ReasonNoCron                   = "NoCron"
	ReasonUnsupportedArchitectures = "UnsupportedArchitectures"
)

// storableReason matches what our schema admits. CDI's admits anything, and one bad reason would cost the whole status.
var storableReason = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]{0,63}$`)

// Crons is what was learned of SSP's DataImportCrons. It has no bearing on the health of the stack.
type Crons struct {
	States     map[types.NamespacedName]CronState
	Unreadable bool
}

// CronState is all that is reported of one cron. It is zero for one that is up to date.
type CronState struct{ Reason, Message string }

// JudgeCron says why a cron with these conditions is not up to date, in CDI's own words.
func JudgeCron(reported []api.Condition) CronState {
	upToDate, progress := conditions.Find(reported, cdiv1.ConditionUpToDate), conditions.Find(reported, cdiv1.ConditionProgressing)
	switch upToDate.Status {
	case metav1.ConditionTrue:
		return CronState{}
	case "":
		return CronState{"NotReported", "CDI has not reported on its DataImportCron yet"}
	}
	state := CronState{Reason: "Outdated", Message: cmp.Or(upToDate.Message, "Its DataImportCron is not up to date")}
	if storableReason.MatchString(upToDate.Reason) {
		state.Reason = upToDate.Reason
	}
	// Only this tells an import that is stuck from one that runs.
	if progress.Status == metav1.ConditionFalse && progress.Reason != "" && progress.Reason != "NoImport" {
		state.Message += " (import: " + progress.Reason + ")"
	}
	state.Message = conditions.Truncate(state.Message, maxCronMessageBytes)
	return state
}

// goldenImages lists the last good templates while the spec's list is of no use as a whole, since those are still in force.
func (p Pass) goldenImages() []hcov1.DataImportCronTemplateStatus {
	images, problems := goldenimages.InForce(p.Input)
	if len(problems) > 0 || len(p.Undecodable) > 0 {
		images = slices.Clone(p.Status.DataImportCronTemplates)
	}
	images = p.thoseThatFit(images)

	failed, stored := p.failedCrons(), map[string][]metav1.Condition{}
	for _, image := range p.Status.DataImportCronTemplates {
		stored[image.Name] = image.Status.Conditions
	}
	for i, image := range images {
		images[i].Spec, images[i].Unreadable = withoutCredentials(image.Spec), "" // A stored status has neither.
		images[i].Status.Conditions = conditions.SettleMeta(stored[image.Name], p.imageConditions(image, failed), p.Generation, p.Now)
	}
	return images
}

// withoutCredentials also leaves out a source that is not one of a cron, whose address could hold anything.
func withoutCredentials(spec *cdiv1.DataImportCronSpec) *cdiv1.DataImportCronSpec {
	if spec == nil || spec.Template.Spec.Source == nil {
		return spec
	}
	spec = spec.DeepCopy()
	source := spec.Template.Spec.Source
	*source = cdiv1.DataVolumeSource{Registry: source.Registry, PVC: source.PVC}
	if source.Registry != nil {
		source.Registry.URL = redact.URL(source.Registry.URL)
	}
	return spec
}

// thoseThatFit passes over an image that is too large, so that it crowds out no other. It leaves out all of them
// if the API server has refused even that, since the spec may have taken up the room.
func (p Pass) thoseThatFit(images []hcov1.DataImportCronTemplateStatus) (fitting []hcov1.DataImportCronTemplateStatus) {
	room := maxListedBytes
	for _, image := range images[:min(len(images), maxListedImages)] {
		encoded, _ := json.Marshal(image.DataImportCronTemplate) // API types always encode.
		if len(encoded) <= room && !p.Findings.Has(finding.StatusRefused) {
			fitting, room = append(fitting, image), room-len(encoded)
		}
	}
	return fitting
}

func (p Pass) imageConditions(image hcov1.DataImportCronTemplateStatus, failed failedCrons) []api.Condition {
	switch why := failed.whyNotDeployed(image); {
	case why != CronState{}:
		return []api.Condition{
			conditions.New(hcov1.ConditionDeployed, false, why.Reason, why.Message), conditions.New(hcov1.ConditionUpToDate, false, why.Reason, why.Message),
		}
	case p.Crons == nil:
		return nil
	case p.Crons.Unreadable:
		return []api.Condition{{
			Type: hcov1.ConditionUpToDate, Status: metav1.ConditionUnknown,
			Reason: "CronsUnreadable", Message: "The operator cannot read DataImportCrons; its log says why",
		}}
	}
	state := p.Crons.stateOfImage(image)
	return []api.Condition{conditions.New(hcov1.ConditionUpToDate, state == CronState{}, cmp.Or(state.Reason, "UpToDate"), state.Message)}
}

// stateOfImage names every architecture that lags, and gives the reason of the first.
func (c Crons) stateOfImage(image hcov1.DataImportCronTemplateStatus) CronState {
	architectures := goldenimages.ArchitecturesOf(image)
	if len(architectures) == 0 {
		return c.stateOf(image.Namespace, image.Name)
	}
	var reason string
	var messages []string
	for _, arch := range architectures {
		if state := c.stateOf(image.Namespace, sspv1.VariantName(image.Name, arch)); state != (CronState{}) {
			reason, messages = cmp.Or(reason, state.Reason), append(messages, fmt.Sprintf("%s: %s", arch, state.Message))
		}
	}
	return CronState{reason, strings.Join(messages, "; ")}
}

func (c Crons) stateOf(namespace, name string) CronState {
	state, exists := c.States[cronKey(namespace, name)]
	if !exists {
		return CronState{ReasonNoCron, "It has no DataImportCron: either a PVC of yours provides the image, or SSP's status says why"}
	}
	return state
}

func cronKey(namespace, name string) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(namespace, sspv1.GoldenImagesNamespace), Name: name}
}
