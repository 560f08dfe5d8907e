package component

import (
	"fmt"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

// Versions are those that the components must reach, by kind. Of any other, each version will do.
type Versions map[string]string

// ExpectedVersions reads them from the variables that an installer has set.
func ExpectedVersions(getenv func(string) string) Versions {
	expected := Versions{}
	for _, c := range All {
		expected[c.Kind] = getenv(c.VersionEnv)
	}
	return expected
}

// ReachedIn returns an error if a status has a healthy component at another version. Such a status is from before an upgrade.
func (v Versions) ReachedIn(status hcov1.HyperConvergedStatus) error {
	for _, line := range status.Components {
		if wanted := v[line.Name]; wanted != "" && line.State == hcov1.ComponentHealthy && line.Version != wanted {
			return fmt.Errorf("%s is not at version %s yet", line.Name, wanted)
		}
	}
	return nil
}
