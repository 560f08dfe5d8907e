// Package cachetest gives a test the operators' client, on the API server of the package apitest.
package cachetest

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"keelson.dev/shared/cache"
	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/timing"
)

// New returns a cache that watches nothing yet.
func New(t *testing.T, config *rest.Config) *cache.Cache {
	t.Helper()
	c, err := cache.New(t.Context(), apitest.Manager(t, config), timing.Default())
	require.NoError(t, err)
	return c
}
