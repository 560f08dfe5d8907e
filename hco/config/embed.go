// Package config holds hco-operator's manifests, for a program that installs it.
package config

import "embed"

// Files is the kustomize base.
//
//go:embed *.yaml crd rbac webhook v1
var Files embed.FS
