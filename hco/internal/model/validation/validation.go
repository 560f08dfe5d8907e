// Package validation lists the rules for a HyperConverged once, so that the webhook, the status and the plugin refuse and warn of the same.
package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/settings"
)

// Problems returns the mistakes that show without a request to the cluster.
func Problems(in settings.Input) field.ErrorList {
	return slices.Concat(convert.Problems(in), component.Validate(in), monitoring.Validate(in), pause.Validate(in))
}
