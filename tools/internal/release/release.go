// Package release names what Keelson ships: its operators, their images and their combinations.
package release

import (
	"fmt"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
)

// Names that every artifact shares.
const (
	Name      = "keelson"
	Title     = "Keelson"
	Namespace = "kubevirt-hyperconverged"
)

// Release is one version of Keelson, and the place of its images.
type Release struct {
	Version string
	// Registry is what precedes an operator's name in its image, such as example.com/keelson.
	Registry string
	// V1 turns hco.kubevirt.io/v1 on.
	V1 bool
}

// WithV1 returns the release with hco.kubevirt.io/v1 turned on.
func (r Release) WithV1() Release {
	r.V1 = true
	return r
}

// Image is the name of the operator's image.
func (r Release) Image(op Operator) string {
	return fmt.Sprintf("%s/%s:%s", r.Registry, op.Name(), r.Version)
}

// Validate refuses a release whose images could not be named, or would go to an implied registry.
func (r Release) Validate() error {
	if strings.Contains(r.Registry, "://") { // The parser below would take the scheme for a host.
		return fmt.Errorf("the registry %q must have no scheme", r.Registry)
	}
	if _, err := name.NewTag(r.Image(HCO), name.StrictValidation); err != nil {
		return fmt.Errorf("the registry and the version give the image name %q: %w", r.Image(HCO), err)
	}
	return nil
}
