package v1beta3

import (
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CRDName is the name of the SSP CustomResourceDefinition.
const CRDName = "ssps.ssp.kubevirt.io"

// GoldenImagesNamespace holds the DataSources, and the crons whose templates name no namespace.
const GoldenImagesNamespace = "kubevirt-os-images"

// Finalizers.
const (
	// Finalizer holds an SSP resource until its operator has cleaned up.
	Finalizer = "ssp.kubevirt.io/finalizer"

	// LegacyFinalizer is what old releases set in place of Finalizer.
	LegacyFinalizer = "finalize.ssp.kubevirt.io"
)

// LabelArchitecture gives the CPU architecture of a golden image or template.
const LabelArchitecture = "template.kubevirt.io/architecture"

// Annotations.
const (
	// AnnotationPaused, when true on an SSP resource, stops every repair and update, but not its deletion.
	AnnotationPaused = "kubevirt.io/operator.paused"

	// AnnotationPausedUntil does the same until a time in RFC 3339. It is HCO's, which never touches AnnotationPaused.
	AnnotationPausedUntil = "keelson.dev/paused-until"

	// AnnotationArchitectures, on a cron template, lists the image's architectures, separated by commas.
	AnnotationArchitectures = "ssp.kubevirt.io/dict.architectures"

	// AnnotationHeld, on a cron template, says why the template cannot be used. Its image is then left as it is.
	// HCO sets it, because leaving the template out would end the image.
	AnnotationHeld = "keelson.dev/held"
)

// ReasonPaused is that of the condition Progressing while SSP has nothing to wait for but the end of its pause.
const ReasonPaused = "Paused"

// ConditionOperandsOff lists the parts of SSP that are not deployed, and why. It is present only then.
const ConditionOperandsOff = "OperandsOff"

// ConditionOnlyImagesDegraded says that Degraded has no other cause than golden images. It is present only then.
const ConditionOnlyImagesDegraded = "OnlyImagesDegraded"

// IsPausedByHand reads AnnotationPaused.
func IsPausedByHand(ssp metav1.Object) bool {
	paused, _ := strconv.ParseBool(ssp.GetAnnotations()[AnnotationPaused])
	return paused
}

// ParseArchitectures reads the value of AnnotationArchitectures.
func ParseArchitectures(list string) []string {
	return strings.Fields(strings.ReplaceAll(list, ",", " "))
}

// VariantName names the cron or DataSource that holds one architecture of an image.
func VariantName(name, architecture string) string { return name + "-" + architecture }
