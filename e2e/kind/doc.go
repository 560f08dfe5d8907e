// Package kind tests what shows only where pods run. Its tests are named TestKind..., by which
// 'make e2e-kind-core' picks them, and skip on the sandbox.
package kind
