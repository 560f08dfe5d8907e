package bundle

import (
	"errors"
	"fmt"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/validation"
)

// Validate checks the bundle in dir with the default, OperatorHub and good-practice validators.
func Validate(dir string) (warnings []string, err error) {
	loaded, err := load(dir)
	if err != nil {
		return nil, err
	}
	validators := validation.DefaultBundleValidators.WithValidators(
		// These three succeed the deprecated OperatorHubValidator.
		validation.OperatorHubV2Validator, validation.StandardCapabilitiesValidator, validation.StandardCategoriesValidator,
		validation.GoodPracticesValidator,
	)
	var errs []error
	for _, result := range validators.Validate(loaded.ObjectsToValidate()...) {
		for _, warning := range result.Warnings {
			warnings = append(warnings, warning.Error())
		}
		for _, err := range result.Errors {
			errs = append(errs, err)
		}
	}
	return warnings, errors.Join(errs...)
}

func load(dir string) (*manifests.Bundle, error) {
	loaded, err := manifests.GetBundleFromDir(dir)
	if err != nil {
		return nil, fmt.Errorf("read the bundle in %s: %w", dir, err)
	}
	return loaded, nil
}
