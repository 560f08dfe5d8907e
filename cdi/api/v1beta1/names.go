package v1beta1

// The names of this API's CustomResourceDefinitions.
const (
	CDICRDName            = "cdis.cdi.kubevirt.io"
	DataVolumeCRDName     = "datavolumes.cdi.kubevirt.io"
	DataSourceCRDName     = "datasources.cdi.kubevirt.io"
	DataImportCronCRDName = "dataimportcrons.cdi.kubevirt.io"
	CDIConfigCRDName      = "cdiconfigs.cdi.kubevirt.io"
	StorageProfileCRDName = "storageprofiles.cdi.kubevirt.io"
)

// CDIConfigName is the name of the one CDIConfig.
const CDIConfigName = "config"

// PollerBinding names the ClusterRoleBinding with which a full CDI's pollers may write to crons.
// Its subject tells in which namespace they run, and no tenant can forge that.
const PollerBinding = "cdi-cronjob"

// Finalizer holds a CDI resource until its operator has cleaned up.
const Finalizer = "operator.cdi.kubevirt.io"

// Labels.
const (
	// LabelDataImportCron names the cron that maintains a DataSource, or that made an import.
	LabelDataImportCron = "cdi.kubevirt.io/dataImportCron"

	// LabelDataImportCronNamespace is beside it on the CronJob with which a full CDI polls a cron's source.
	LabelDataImportCronNamespace = "cdi.kubevirt.io/dataImportCronNs"

	// LabelPoller is on the pods of that CronJob.
	LabelPoller = "cdi.kubevirt.io/dataImportCronPoller"

	// LabelDataImportCronCleanup, when "true", has an object deleted together with its cron.
	LabelDataImportCronCleanup = "cdi.kubevirt.io/dataImportCron.cleanup"
)

// LabelStub is on the cdis CRD that comes with the stub. The real CDI uses the same finalizer, and this tells them apart.
const LabelStub = "keelson.dev/cdi-stub"

// Annotations.
const (
	// AnnotationConfigAuthority marks the CDI resource whose spec.config is in force.
	AnnotationConfigAuthority = "cdi.kubevirt.io/configAuthority"

	// AnnotationAbandonUninstall, when "true" on a CDI resource that is being deleted, lets it go
	// and leaves everything installed for the next one to adopt.
	AnnotationAbandonUninstall = "cdi.kubevirt.io/abandon-uninstall"

	// AnnotationSourceDesiredDigest, on a cron, is the digest to import. Changing it starts an import.
	AnnotationSourceDesiredDigest = "cdi.kubevirt.io/storage.import.sourceDesiredDigest"

	// AnnotationLastPoll, on a cron, is when a full CDI last polled its source with success, in RFC 3339.
	AnnotationLastPoll = "cdi.kubevirt.io/storage.import.lastCronTime"

	// AnnotationNextPoll is when it next polls a source for which it has no CronJob.
	AnnotationNextPoll = "cdi.kubevirt.io/storage.import.nextCronTime"

	// AnnotationIdle, when "true" on a cron, keeps the stub from taking a digest from its source.
	// A full CDI takes none for any cron without a schedule.
	AnnotationIdle = "keelson.dev/idle"

	// AnnotationLastUseTime, on an import, is when a cron last chose it. The oldest are collected first.
	AnnotationLastUseTime = "cdi.kubevirt.io/storage.import.lastUseTime"

	// AnnotationImmediateBinding asks for a volume to be bound without waiting for a consumer.
	AnnotationImmediateBinding = "cdi.kubevirt.io/storage.bind.immediate.requested"

	// AnnotationPopulatedFor, on a PVC, names the DataVolume whose data it already holds.
	AnnotationPopulatedFor = "cdi.kubevirt.io/storage.populatedFor"

	// AnnotationAllowClaimAdoption, on a DataVolume, says whether it may take over an existing PVC.
	AnnotationAllowClaimAdoption = "cdi.kubevirt.io/allowClaimAdoption"

	// AnnotationCreatedForDataVolume, on a PVC, is the UID of the DataVolume that it was made for.
	AnnotationCreatedForDataVolume = "cdi.kubevirt.io/createdForDataVolume"

	// AnnotationContentType, on a PVC, is the content type of its DataVolume.
	AnnotationContentType = "cdi.kubevirt.io/storage.contentType"
)

// Feature gates, for a CDI resource's spec.config.featureGates.
const (
	FeatureGateHonorWaitForFirstConsumer = "HonorWaitForFirstConsumer"
	FeatureGateDataVolumeClaimAdoption   = "DataVolumeClaimAdoption"
	FeatureGateWebhookPVCRendering       = "WebhookPvcRendering"
)

// Condition types, each with the kinds that report it.
const (
	ConditionProgressing = "Progressing" // DataImportCron
	ConditionUpToDate    = "UpToDate"    // DataImportCron
	ConditionReady       = "Ready"       // DataSource, DataVolume
	ConditionBound       = "Bound"       // DataVolume
	ConditionRunning     = "Running"     // DataVolume
)

// The reasons for which a full CDI calls a cron not up to date. None of them tells whether anything has failed.
const (
	ReasonNoDigest          = "NoDigest"
	ReasonOutdated          = "Outdated"
	ReasonImportProgressing = "ImportProgressing"
)

// The phases of a DataVolume that Keelson tells apart. A full CDI reports more.
const (
	DataVolumePending              DataVolumePhase = "Pending"
	DataVolumeWaitForFirstConsumer DataVolumePhase = "WaitForFirstConsumer"
	DataVolumePVCBound             DataVolumePhase = "PVCBound"
	DataVolumeImportScheduled      DataVolumePhase = "ImportScheduled"
	DataVolumeSucceeded            DataVolumePhase = "Succeeded"
	DataVolumeFailed               DataVolumePhase = "Failed"
)

// StubFieldManager is the name under which the stub writes its CRDs. The real CDI uses another.
const StubFieldManager = "keelson-cdi-installer"
