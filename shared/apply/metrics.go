package apply

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// RegisterMetrics publishes how many fields are being fought over. The writer tells a program's appliers apart.
func (a *Applier) RegisterMetrics(writer string) error {
	return RegisterContestedFields(writer, func() int { return a.budget.contestedFields(time.Now()) })
}

// RegisterContestedFields publishes the same metric for a writer that counts its fights itself.
func RegisterContestedFields(writer string, count func() int) error {
	return metrics.Registry.Register(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name:        "keelson_contested_fields",
		Help:        "The number of fields that another writer keeps changing back.",
		ConstLabels: prometheus.Labels{"writer": writer},
	}, func() float64 { return float64(count()) }))
}
