package health

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/peers"
)

// The reasons in status.components that HCO gives itself. Where a component names a reason, that is shown instead.
const (
	ReasonCRDMissing         finding.Reason = "CRDMissing"
	ReasonCreating           finding.Reason = "Creating"
	ReasonDeleting           finding.Reason = "Deleting"
	ReasonSilent             finding.Reason = "NotReported"
	ReasonBehind             finding.Reason = "SpecNotObserved"
	ReasonPodStarting        finding.Reason = "PodStarting"
	ReasonOtherVersion       finding.Reason = "VersionMismatch"
	ReasonPaused             finding.Reason = "Paused"
	ReasonOperatorNotRunning finding.Reason = "OperatorNotRunning"
	ReasonOperatorFailing    finding.Reason = "OperatorFailing"
	ReasonVirtOperator       finding.Reason = "VirtOperatorNotFound"
)

// InstallKubeVirt is the next step for a cluster that has none.
const InstallKubeVirt = "install KubeVirt's operator, virt-operator: kubectl apply -f " +
	"https://github.com/kubevirt/kubevirt/releases/download/" + peers.SuggestedKubeVirt + "/kubevirt-operator.yaml"

const (
	waitForOperator   = "wait a moment; if it lasts, its operator is not working"
	waitingIsNoHelp   = "waiting has not helped: look at its pods, and at its operator's log"
	mendWhatItReports = "mend what it reports; its operator's log says more"
)

// InvalidSpec words the error of a component that cannot be rendered.
func InvalidSpec(err error) finding.Finding {
	f := finding.New(finding.InvalidSpec, "%v", err)
	if all, ok := errors.AsType[utilerrors.Aggregate](err); ok {
		if first, ok := errors.AsType[*field.Error](all.Errors()[0]); ok {
			return f.WithNext("correct %s in the HyperConverged", first.Field)
		}
	}
	return f
}

// OperatorNotRunning is about one of Keelson's operators, whose Lease has run out.
func OperatorNotRunning(operator types.NamespacedName) finding.Finding {
	return finding.New(ReasonOperatorNotRunning, "%s is not running: its Lease has run out", operator.Name).
		WithNext("start %s, or see why it does not run: kubectl -n %s describe deployment/%[1]s", operator.Name, operator.Namespace)
}

// OperatorHasNoLease is about one of Keelson's operators, whose Lease is gone and which gives no other sign of life.
func OperatorHasNoLease(operator types.NamespacedName) finding.Finding {
	f := OperatorNotRunning(operator)
	f.Message = operator.Name + " is not running: it has no Lease and no ready pod"
	return f
}

// OperatorFailing is about one of Keelson's operators, whose Lease names a trouble.
func OperatorFailing(operator types.NamespacedName, trouble string) finding.Finding {
	return finding.New(ReasonOperatorFailing, "%s cannot report: %s", operator.Name, trouble)
}

// NoVirtOperator explains a KubeVirt that nobody serves.
func NoVirtOperator() finding.Finding {
	return finding.New(ReasonVirtOperator, "no Deployment has the label kubevirt.io=virt-operator").WithNext("%s", InstallKubeVirt)
}

// SeveralVirtOperators words the error of a search that has found more than one.
func SeveralVirtOperators(err error) finding.Finding {
	return finding.New(ReasonVirtOperator, "%v", err).WithNext("name the real one's namespace, as the cause says")
}

// AwayFromVirtOperator explains a KubeVirt that is not in the namespace which virt-operator serves.
// Deleting one that has deployed anything would take the virtual machines along.
func AwayFromVirtOperator(kubeVirt *unstructured.Unstructured, served string) finding.Finding {
	away := finding.New(ReasonVirtOperator, "it is in the namespace %s, but virt-operator serves only %s", kubeVirt.GetNamespace(), served)
	hasDeployed := len(kubeVirt.GetFinalizers()) > 0 || conditions.Find(conditions.Of(kubeVirt), conditions.Available).Type != ""
	if hasDeployed || kubeVirt.GetName() != hcov1.KubeVirtName {
		return away.WithNext("run virt-operator in %s", kubeVirt.GetNamespace())
	}
	return away.WithNext("it has deployed nothing, and is made again there: kubectl -n %s delete kubevirt %s", kubeVirt.GetNamespace(), kubeVirt.GetName())
}

// NextStep returns the least destructive step for a condition of a HyperConverged that no component's line explains.
func NextStep(hc *hcov1.HyperConverged, c metav1.Condition) string {
	switch c.Reason {
	case hcov1.ReasonUninstallBlocked:
		return CallOff(hc)
	case string(reasonHistoryFailed):
		return mendHistory
	case reasonUpstreamRunning, reasonUpstreamWebhooks:
		return takeOver
	case reasonInvalidRequest:
		return "put its settings into the HyperConverged that is served"
	}
	return finding.Finding{Reason: finding.Reason(c.Reason), Message: c.Message}.Advice()
}

// CallOff says how to take back the deletion of a HyperConverged. The step after it is a rollback.
func CallOff(hc metav1.Object) string {
	return "to keep everything, call the uninstall off: " + annotate(hc, hcov1.AnnotationAbandonUninstall+"=true")
}

// IsAboutTheStack reports whether a condition has a cause that no component's line would name.
func IsAboutTheStack(c metav1.Condition) bool {
	return slices.Contains([]string{
		hcov1.ReasonUninstallBlocked, string(reasonHistoryFailed), string(finding.WatchFailed), reasonUpstreamRunning, reasonUpstreamWebhooks,
	}, c.Reason)
}

func annotate(hc metav1.Object, annotation string) string {
	return fmt.Sprintf("kubectl -n %s annotate hco %s %s", hc.GetNamespace(), hcov1.Name, annotation)
}

// nextByReason covers the reasons of SSP and of the CDI stub that the package finding does not know.
var nextByReason = map[string]string{
	"CRDsMissing":     "get CDI to run: SSP deploys by itself once those CRDs are there",
	"WaitingForCDI":   "get CDI to run: SSP then makes its crons",
	"InvalidTemplate": "correct that template in spec.dataImportCronTemplates of the HyperConverged",
	"ForeignCRD":      "turn the CDI stub off, and run the CDI that those CRDs belong to",
}

// namedDeployment is how SSP and the network add-ons name one in their conditions.
var namedDeployment = regexp.MustCompile(`Deployment "?([\w-]+)/([\w-]+)`)

// nextFor returns the step for what a component says of itself, or the fallback if none is known.
func nextFor(said api.Condition, fallback string) string {
	if next := cmp.Or(finding.Finding{Reason: finding.Reason(said.Reason), Message: said.Message}.KnownAdvice(), nextByReason[said.Reason]); next != "" {
		return next
	}
	if match := namedDeployment.FindStringSubmatch(said.Message); match != nil {
		return fmt.Sprintf("see why with: kubectl -n %s describe deployment/%s", match[1], match[2])
	}
	return fallback
}

// nextForDeletion returns the step for a component whose deletion hangs although no uninstall was asked for.
// Such a deletion is a mistake as often as not, so the step never destroys a workload.
func nextForDeletion(o Observation) string {
	blocked := conditions.Find(o.Report(o.Object).Conditions, conditions.Degraded).Reason == hcov1.ReasonUninstallBlocked
	switch {
	case blocked:
		return fmt.Sprintf("call its deletion off, and it is made again with every volume in place: kubectl annotate %s %s %s=true",
			strings.ToLower(o.Kind), o.Object.GetName(), cdiv1.AnnotationAbandonUninstall)
	case o.OperatorFault.Found():
		return o.OperatorFault.Advice()
	}
	return "start whatever serves " + holders(o) + "; it is then made again"
}
