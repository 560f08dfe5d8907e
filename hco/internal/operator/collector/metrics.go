// Package collector publishes HCO's metrics.
package collector

import (
	"context"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/model/health"
)

const scrapeTimeout = 2 * time.Second

var (
	exists       = describe("kubevirt_hco_hyperconverged_cr_exists", "Whether there is a HyperConverged.")
	systemHealth = describe("kubevirt_hco_system_health_status", "0 if healthy, 1 for a warning and 2 for an error.")
	patches      = describe("kubevirt_hco_unsafe_modifications", "The number of operations in a patch annotation.", "annotation_name")
	overcommit   = describe("kubevirt_hco_memory_overcommit_percentage", "The configured overcommit of memory.")
	multiArch    = describe("kubevirt_hco_multi_arch_boot_images_enabled", "Whether golden images are asked for in every architecture.")
	bootable     = describe("kubevirt_hco_dataimportcrontemplate_with_supported_architectures",
		"Whether a workload node can boot the golden image.", imageLabels...)
	annotated = describe("kubevirt_hco_dataimportcrontemplate_with_architecture_annotation",
		"Whether the golden image names its architectures.", imageLabels...)

	upToDate        = describe("keelson_golden_image_up_to_date", "Whether the latest version is imported.", imageLabels...)
	componentHealth = describe("keelson_component_healthy", "Whether an installed component is healthy.", "component")
	condition       = describe("keelson_condition", "Whether a condition of the HyperConverged is True.", "type")
	pendingDeletion = describe("keelson_pending_deletion_seconds", "How long ago the HyperConverged was deleted, or 0.")
	paused          = describe("keelson_paused_seconds", "How long the stack or any part of it has been paused, or 0.")
	architectures   = describe("keelson_workload_architectures", "The number of architectures among the nodes that may run machines.")
	operatorReady   = describe("keelson_operator_ready", "Whether this replica passes /readyz.")

	operatorDown = describe("keelson_component_operator_down", "Whether Keelson's own operator for the component is known to be dead.", "component")
	rollout      = describe("keelson_component_rollout_seconds", "How long the component has been rolling out, or 0.", "component")
	rolloutLimit = describe("keelson_rollout_deadline_seconds", "How long a rollout may take before the HyperConverged is Degraded.")
	outdated     = describe("keelson_golden_image_outdated_seconds", "How long an image that should be imported has not been up to date, or 0.", imageLabels...)

	imageLabels = []string{"data_import_cron_name", "managed_data_source_name"}
)

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

// Collector derives its gauges from the stored HyperConverged at each scrape. So none goes stale, and a
// standby agrees with the leader.
type Collector struct {
	cache           client.Reader
	namespace       string
	rolloutDeadline time.Duration
	ready           func(context.Context) error
	undone          *prometheus.CounterVec
}

// New returns the metrics of the HyperConverged in a namespace.
func New(cache client.Reader, namespace string, rolloutDeadline time.Duration, ready func(context.Context) error) *Collector {
	c := &Collector{cache: cache, namespace: namespace, rolloutDeadline: rolloutDeadline, ready: ready}
	c.undone = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "kubevirt_hco_out_of_band_modifications_total", Help: "The number of edits of a component that HCO has undone.",
	}, []string{"component_name"})
	for _, each := range component.All {
		if !each.OmitIfAbsent {
			c.EditsUndone(each) // A counter must start at zero for its first step to show.
		}
	}
	return c
}

// EditsUndone counts the edits by others that HCO has overwritten.
func (c *Collector) EditsUndone(of component.Component) prometheus.Counter {
	return c.undone.WithLabelValues(strings.ToLower(of.Kind) + "/" + of.Name)
}

// Describe implements prometheus.Collector. It announces nothing, since what there is depends on the status.
func (c *Collector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector. If it cannot read the HyperConverged it says nothing of it.
func (c *Collector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	c.undone.Collect(out)

	hc, err := stored.Get(ctx, c.cache, stored.Key(c.namespace))
	if client.IgnoreNotFound(err) != nil {
		return
	}
	g := gauges(out)
	g.flag(exists, err == nil)
	g.flag(operatorReady, c.ready(ctx) == nil)
	g.set(rolloutLimit, c.rolloutDeadline.Seconds())
	if now := time.Now(); err == nil {
		g.ofSpec(hc.HyperConverged)
		g.ofStatus(hc.HyperConverged, now)
		g.ofImages(hc.HyperConverged, now)
	}
}

type gauges chan<- prometheus.Metric

func (g gauges) set(desc *prometheus.Desc, value float64, labels ...string) {
	g <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
}

func (g gauges) flag(desc *prometheus.Desc, holds bool, labels ...string) {
	if holds {
		g.set(desc, 1, labels...)
	} else {
		g.set(desc, 0, labels...)
	}
}

func (g gauges) ofSpec(hc *hcov1.HyperConverged) {
	for _, c := range component.All {
		if c.PatchAnnotation != "" {
			g.set(patches, float64(c.PatchOperations(hc)), c.PatchAnnotation)
		}
	}
	if density := hc.Spec.HigherWorkloadDensity; density != nil && density.MemoryOvercommitPercentage != nil {
		g.set(overcommit, float64(*density.MemoryOvercommitPercentage))
	}
	g.flag(multiArch, goldenimages.AsksForMultiArch(hc))
}

func (g gauges) ofStatus(hc *hcov1.HyperConverged, now time.Time) {
	level, known := map[hcov1.SystemHealth]float64{hcov1.SystemHealthHealthy: 0, hcov1.SystemHealthWarning: 1}[hc.Status.SystemHealthStatus]
	if !known {
		level = 2
	}
	g.set(systemHealth, level)
	g.set(architectures, float64(len(hc.Status.NodeInfo.WorkloadsArchitectures)))
	for _, c := range hc.Status.Conditions {
		g.flag(condition, c.Status == metav1.ConditionTrue, c.Type)
	}
	for _, c := range hc.Status.Components {
		if c.State != hcov1.ComponentNotInstalled && c.State != hcov1.ComponentUnmanaged {
			g.flag(componentHealth, c.State == hcov1.ComponentHealthy || c.State == hcov1.ComponentPaused, c.Name) // Any fault replaces Paused.
			g.set(rollout, secondsSince(c.ProgressingSince, now), c.Name)
		}
	}
	for _, c := range component.All {
		if c.Operator != "" {
			g.flag(operatorDown, lacksOperator(c, health.StoredLine(hc.Status, c.Kind)), c.Kind)
		}
	}
	g.set(paused, secondsSince(pausedSince(hc), now))
	var pending time.Duration
	if hc.DeletionTimestamp != nil {
		pending = max(time.Second, now.Sub(hc.DeletionTimestamp.Time))
	}
	g.set(pendingDeletion, pending.Seconds())
}

func (g gauges) ofImages(hc *hcov1.HyperConverged, now time.Time) {
	for _, image := range health.AllImages(hc.Status) {
		if image.Spec == nil {
			continue
		}
		labels := []string{image.Name, image.Spec.ManagedDataSource}
		g.flag(upToDate, meta.IsStatusConditionTrue(image.Status.Conditions, hcov1.ConditionUpToDate), labels...)
		g.set(outdated, secondsSince(outdatedSince(image), now), labels...)
		if goldenimages.AsksForMultiArch(hc) {
			g.flag(bootable, !goldenimages.IsWithheld(image), labels...)
			g.flag(annotated, image.Status.OriginalSupportedArchitectures != "", labels...)
		}
	}
}

// lacksOperator also counts an operator that has never answered, unless another project's may be meant to.
func lacksOperator(c component.Component, line hcov1.ComponentStatus) bool {
	return line.Reason == string(health.ReasonOperatorNotRunning) || line.Reason == string(health.ReasonSilent) && c.Peer == nil
}

// outdatedSince is nil for an image that is not meant to be imported: no node can boot it, or a user's PVC provides it.
// The time is the status's, so that the count goes on through a restart of the operator or of Prometheus.
func outdatedSince(image hcov1.DataImportCronTemplateStatus) *metav1.Time {
	c := meta.FindStatusCondition(image.Status.Conditions, hcov1.ConditionUpToDate)
	if c == nil || c.Status != metav1.ConditionFalse || c.Reason == health.ReasonNoCron || c.Reason == health.ReasonUnsupportedArchitectures {
		return nil
	}
	return &c.LastTransitionTime
}

func pausedSince(hc *hcov1.HyperConverged) *metav1.Time {
	if c := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionPaused); c != nil && c.Status == metav1.ConditionTrue {
		return &c.LastTransitionTime
	}
	return nil
}

func secondsSince(start *metav1.Time, now time.Time) float64 {
	if start == nil {
		return 0
	}
	return max(0, now.Sub(start.Time).Seconds())
}
