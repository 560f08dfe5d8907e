// Package config holds the manifests of the CDI stub, for a program that installs it.
package config

import "embed"

// Files is the kustomize base.
//
//go:embed *.yaml crd rbac webhook
var Files embed.FS
