// Package validation lists the rules for a HyperConverged once, so that the webhook and the plugin refuse the same.
package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/operator/monitoring"
)

// Problems returns the mistakes that show without a request to the cluster.
func Problems(in settings.Input) field.ErrorList {
	return slices.Concat(convert.Problems(in), component.Validate(in), monitoring.Validate(in), pause.Validate(in))
}
