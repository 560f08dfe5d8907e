package v1beta1

const (
	// CRDName is the name of the HyperConverged CustomResourceDefinition.
	CRDName = "hyperconvergeds.hco.kubevirt.io"

	// Name is the only name that a HyperConverged can have.
	Name = "kubevirt-hyperconverged"

	// Finalizer holds a HyperConverged until its components are gone.
	Finalizer = "kubevirt.io/hyperconverged"

	// OperatorVersionName names the operator's own entry in status.versions.
	OperatorVersionName = "operator"
)

// The names of the components' resources.
const (
	SSPName           = "ssp-" + Name
	CDIName           = "cdi-" + Name
	KubeVirtName      = "kubevirt-" + Name
	NetworkAddonsName = "cluster"
)

// LabelApp, with Name as its value, marks the objects that HCO manages.
const LabelApp = "app"

// Annotations on a HyperConverged that offer a way out of a blocked upgrade or uninstall.
const (
	// AnnotationAllowUpgrade, when "true", lets OLM upgrade an operator whose stack is unhealthy.
	AnnotationAllowUpgrade = "hco.kubevirt.io/allow-upgrade"

	// AnnotationAbandonUninstall, when "true", releases a deleted HyperConverged and leaves its components.
	AnnotationAbandonUninstall = "hco.kubevirt.io/abandon-uninstall"

	// AnnotationForgetComponents lists, separated by commas, the components whose CRDs were removed on purpose.
	AnnotationForgetComponents = "hco.kubevirt.io/forget-components"

	// AnnotationSkipHistory, when "true", lets settings take effect although they cannot be saved.
	AnnotationSkipHistory = "hco.kubevirt.io/skip-history"

	// AnnotationOnDeletionTimeout says what to do about a component that outlasts the deletion timeout.
	AnnotationOnDeletionTimeout = "hco.kubevirt.io/on-deletion-timeout"

	// OnDeletionTimeoutOrphan is the value of that annotation that stops the wait.
	OnDeletionTimeoutOrphan = "Orphan"
)

// AnnotationPausePrefix, followed by "all" or by a component's kind in lower case, is the key of an annotation on a HyperConverged
// that stops HCO from writing those components. Its value is when the pause ends, in RFC 3339, and then any reason.
const AnnotationPausePrefix = "pause.hco.kubevirt.io/"

// Annotations on a HyperConverged that hold a JSON patch for a component's spec.
const (
	AnnotationSSPPatch           = "ssp.kubevirt.io/jsonpatch"
	AnnotationCDIPatch           = "containerizeddataimporter.kubevirt.io/jsonpatch"
	AnnotationKubeVirtPatch      = "kubevirt.kubevirt.io/jsonpatch"
	AnnotationNetworkAddonsPatch = "networkaddonsconfigs.kubevirt.io/jsonpatch"
)

// Annotations on a HyperConverged that configure a component.
const (
	// AnnotationTuningPolicy holds KubeVirt's rate limits when spec.tuningPolicy is "annotation".
	AnnotationTuningPolicy = "hco.kubevirt.io/tuningPolicy"

	// AnnotationDeployOVS, when "true", adds Open vSwitch to the network add-ons.
	AnnotationDeployOVS = "deployOVS"

	// AnnotationDeployPasst, when "true", turns on KubeVirt's gate PasstBinding.
	AnnotationDeployPasst = "hco.kubevirt.io/deployPasstNetworkBinding"
)

// AnnotationLeaveAlone, on a HyperConverged, lists with commas the kinds of the peers' objects that HCO must not complete:
// StorageProfile, ServiceMonitor or PrometheusRule.
const AnnotationLeaveAlone = "hco.kubevirt.io/leave-alone"

// Annotations on a HyperConverged that change the alerts.
const (
	// AnnotationAlerts lists, separated by commas, ALERT=SEVERITY or ALERT=off.
	AnnotationAlerts = "hco.kubevirt.io/alerts"

	// AnnotationRunbookURL is the page that the alerts link to. Each adds its name, in lower case, as the anchor.
	AnnotationRunbookURL = "hco.kubevirt.io/runbook-url"
)

// Annotations in which each version of the HyperConverged keeps the fields that only the other has, as JSON.
const (
	AnnotationV1OnlyFields      = "hco.kubevirt.io/v1-only-fields"
	AnnotationV1beta1OnlyFields = "keelson.dev/v1beta1-only-fields"
)

// AnnotationEnableTemplate, when "false" on a cron template, turns that golden image off.
const AnnotationEnableTemplate = "dataimportcrontemplate.kubevirt.io/enable"

// The condition types that a HyperConverged always reports.
const (
	ConditionReconcileComplete = "ReconcileComplete"
	ConditionAvailable         = "Available"
	ConditionProgressing       = "Progressing"
	ConditionDegraded          = "Degraded"
	ConditionUpgradeable       = "Upgradeable"
)

// The condition types that Helm and Flux read, through kstatus. They are always reported, and exactly one is True.
const (
	// ConditionReady says that the whole spec is deployed, and that nothing is wrong.
	ConditionReady = "Ready"

	// ConditionReconciling says that the stack is not ready, but may become so by itself.
	ConditionReconciling = "Reconciling"

	// ConditionStalled says that the stack is not ready, and that waiting will not help.
	ConditionStalled = "Stalled"
)

// ReasonUninstallBlocked says that a requested uninstall has not begun.
const ReasonUninstallBlocked = "UninstallBlocked"

// The condition types of a golden image.
const (
	// ConditionUpToDate says whether the latest version is imported, for every architecture.
	ConditionUpToDate = "UpToDate"

	// ConditionDeployed is reported, as False, while an image is withheld from SSP.
	ConditionDeployed = "Deployed"
)

// ConditionMonitoringReady is reported, as False, while the objects for Prometheus cannot be kept as asked.
const ConditionMonitoringReady = "MonitoringReady"

// ConditionHistoryReady is reported, as False, while the history of settings cannot be kept.
const ConditionHistoryReady = "HistoryReady"

// ConditionConversionReady is reported, as False, while v1beta1 fails for want of a conversion.
const ConditionConversionReady = "ConversionReady"

// ConditionStandingBack is reported while upstream's operator runs. The rest of the status is then upstream's.
const ConditionStandingBack = "StandingBack"

// ConditionPaused is reported while a component is paused, and as False if the only annotations that ask for that have mistakes.
const ConditionPaused = "Paused"

// ConditionClusterWarnings is reported while the cluster makes a component differ from what users may expect.
const ConditionClusterWarnings = "ClusterWarnings"

// ConditionTaintedConfiguration is reported while a JSON patch annotation is in use.
const ConditionTaintedConfiguration = "TaintedConfiguration"
