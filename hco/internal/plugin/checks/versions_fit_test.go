package checks

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/hco/internal/plugin/install"
)

func TestReleasesAreComparedWithTheCluster(t *testing.T) {
	on := func(kubernetes string) func(*Observation) {
		return func(seen *Observation) { seen.kubernetes = kubernetes }
	}
	for name, tc := range map[string]struct {
		change func(*Observation)
		fix    string
	}{
		"a fit":               {on("v1.35.0"), ""},
		"a newer Kubernetes":  {on("v1.36.2+k3s1"), "--kubevirt-version v1.9.0"},
		"an older Kubernetes": {on("v1.32.0"), "one of those versions of Kubernetes"},
		"one that none fits":  {on("v1.37.0"), "one of those versions of Kubernetes"},
		"an upgrade that mends it": {func(seen *Observation) {
			seen.kubernetes, seen.target = "v1.36.0", &install.Release{Version: "v1.9.0"}
		}, ""},
		"block storage": {func(seen *Observation) { seen.storageClasses.value[0].Provisioner = "rbd.csi.ceph.com" }, "--cdi-version v1.66.1"},
	} {
		results := checkReleases(scenario{change: tc.change}.observation(t))
		if tc.fix == "" {
			assert.Empty(t, results, name)
		} else if assert.Len(t, results, 1, name) {
			assert.Equal(t, Warning, results[0].Verdict, name)
			assert.Contains(t, results[0].Fix, tc.fix, name)
		}
	}
}
