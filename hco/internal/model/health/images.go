package health

import (
	"cmp"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/redact"
	"keelson.dev/ssp/api/failure"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// These keep the status far below the size that etcd allows an object.
const (
	maxCronMessageBytes  = 256
	maxImageMessageBytes = 768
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

// CronState is all that is reported of one cron. It is zero for one that is up to date, and whose polls succeed.
type CronState struct{ Reason, Message, Next string }

func (s CronState) isUpToDate() bool { return s.Reason == "" || s.Reason == ReasonLastPollFailed }

// JudgeCron says why a cron is not up to date: by the failure that SSP has recorded on it, or else in CDI's own words.
func JudgeCron(cron *cdiv1.DataImportCron) CronState {
	reported := cron.Status.Conditions
	upToDate, progress := conditions.Find(reported, cdiv1.ConditionUpToDate), conditions.Find(reported, cdiv1.ConditionProgressing)
	poll, imported := failure.PollOf(cron), failure.ImportOf(cron)
	switch {
	case imported != nil:
		return explainImport(cron, *imported)
	case poll != nil && upToDate.Status == metav1.ConditionTrue:
		state := explainRecordedPoll(cron, *poll)
		state.Reason = ReasonLastPollFailed
		return state
	case poll != nil && (upToDate.Status == "" || upToDate.Reason == cdiv1.ReasonNoDigest):
		return explainRecordedPoll(cron, *poll)
	case upToDate.Status == metav1.ConditionTrue:
		return CronState{}
	case upToDate.Status == "":
		return CronState{Reason: "NotReported", Message: "CDI has not reported on its DataImportCron yet"}
	}
	state := CronState{Reason: cdiv1.ReasonOutdated, Message: cmp.Or(upToDate.Message, "Its DataImportCron is not up to date")}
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

// goldenImages reports on the last good templates while the spec's list is of no use as a whole, since those are still in force.
func (p Pass) goldenImages() (listed []hcov1.DataImportCronTemplateStatus, all *hcov1.GoldenImagesStatus) {
	images, problems := goldenimages.InForce(p.Input)
	listed, unlisted := thoseThatFit(images)
	if len(problems) > 0 || len(p.Undecodable) > 0 {
		listed, unlisted = slices.Clone(p.Status.DataImportCronTemplates), unlistedImages(p.Status)
	}

	failed, stored := p.failedCrons(), map[string][]metav1.Condition{}
	for _, image := range AllImages(p.Status) {
		stored[image.Name] = image.Status.Conditions
	}
	for _, images := range [][]hcov1.DataImportCronTemplateStatus{listed, unlisted} {
		for i, image := range images {
			reported, next := p.imageConditions(image, failed)
			images[i].Spec, images[i].Unreadable = withoutCredentials(image.Spec), "" // A stored status has neither.
			images[i].Status.Conditions, images[i].Status.Next = conditions.SettleMeta(stored[image.Name], reported, p.Generation, p.Now), next
		}
	}
	all = CountImages(slices.Concat(listed, unlisted))
	if p.Findings.Has(finding.StatusRefused) { // The spec may have taken up the room.
		return nil, all
	}
	all.Unlisted = inBrief(unlisted)
	return listed, all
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

func (p Pass) imageConditions(image hcov1.DataImportCronTemplateStatus, failed failedCrons) (_ []api.Condition, next string) {
	switch why := failed.whyNotDeployed(image); {
	case why != CronState{}:
		return []api.Condition{
			conditions.New(hcov1.ConditionDeployed, false, why.Reason, why.Message), conditions.New(hcov1.ConditionUpToDate, false, why.Reason, why.Message),
		}, ""
	case p.Crons == nil:
		return nil, ""
	case p.Crons.Unreadable:
		return []api.Condition{{
			Type: hcov1.ConditionUpToDate, Status: metav1.ConditionUnknown,
			Reason: "CronsUnreadable", Message: "The operator cannot read DataImportCrons; its log says why",
		}}, ""
	}
	state := p.Crons.StateOfImage(image)
	return []api.Condition{conditions.New(hcov1.ConditionUpToDate, state.isUpToDate(), cmp.Or(state.Reason, "UpToDate"), state.Message)}, state.Next
}

// StateOfImage names every architecture that lags, the worst first, and gives the reason and the next step of that one.
func (c Crons) StateOfImage(image hcov1.DataImportCronTemplateStatus) CronState {
	architectures := goldenimages.ArchitecturesOf(image)
	var states []CronState
	for i, key := range CronsOf(image) {
		state := c.stateOf(key)
		if state == (CronState{}) {
			continue
		}
		if len(architectures) > 0 {
			state.Message = architectures[i] + ": " + state.Message
		}
		states = append(states, state)
	}
	if len(states) == 0 {
		return CronState{}
	}
	slices.SortStableFunc(states, func(a, b CronState) int { return b.gravity() - a.gravity() })
	worst := states[0]
	for _, other := range states[1:] {
		worst.Message += "; " + other.Message
	}
	worst.Message = conditions.Truncate(worst.Message, maxImageMessageBytes)
	return worst
}

func (s CronState) gravity() int {
	switch {
	case s.isUpToDate():
		return 0
	case s.Next == "":
		return 1
	case !CannotPass(s.Reason):
		return 2
	}
	return 3
}

func (c Crons) stateOf(key types.NamespacedName) CronState {
	state, exists := c.States[key]
	if !exists {
		return CronState{Reason: ReasonNoCron, Message: "It has no DataImportCron: either a PVC of yours provides the image, or SSP's status says why"}
	}
	return state
}

// CronsOf names the crons that an image may have: one for each of its architectures, or else just one.
func CronsOf(image hcov1.DataImportCronTemplateStatus) (keys []types.NamespacedName) {
	for _, arch := range goldenimages.ArchitecturesOf(image) {
		keys = append(keys, cronKey(image.Namespace, sspv1.VariantName(image.Name, arch)))
	}
	if len(keys) == 0 {
		keys = append(keys, cronKey(image.Namespace, image.Name))
	}
	return keys
}

func cronKey(namespace, name string) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(namespace, sspv1.GoldenImagesNamespace), Name: name}
}
