package kindenv

import "path/filepath"

// BuildDir is where 'make e2e-build' leaves what it makes, given the root of the checkout.
func BuildDir(root string) string { return filepath.Join(root, "bin", "e2e") }

// Release is one that the tests can install. 'make e2e-build' makes the first two, of the same source.
type Release string

// The releases.
const (
	// Current is the one under test.
	Current Release = "current"
	// Next is the one that tests upgrade to.
	Next Release = "next"
	// Released is 0.1.0. 'make e2e-peers-build' makes it.
	Released Release = "released"
)

// Manifest is the path of the release's install.yaml.
func (r Release) Manifest(root string) string {
	return filepath.Join(BuildDir(root), string(r), "install.yaml")
}

// ManifestWithoutStub is the path of its manifest for a cluster with the real CDI.
func (r Release) ManifestWithoutStub(root string) string {
	return filepath.Join(BuildDir(root), string(r), "install-without-cdi.yaml")
}
