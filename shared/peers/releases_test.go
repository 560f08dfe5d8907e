package peers

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPick(t *testing.T) {
	for kubernetes, want := range map[string]struct {
		release   string
		supported bool
	}{
		"v1.30.2":            {"v1.7.4", false},
		"v1.32.9+k3s1":       {"v1.7.4", true},
		"v1.33.0-eks-113cf3": {"v1.8.4", true},
		"v1.34.3":            {"v1.8.4", true},
		"v1.35.1+rke2r1":     {"v1.8.4", true},
		"v1.36.0-gke.100":    {"v1.9.0", true},
		"v1.37.0":            {"v1.9.0", false},
		"":                   {"v1.8.4", true},
	} {
		assert.Equal(t, want.release, KubeVirt.Pick(KubeVirt.Releases, kubernetes), kubernetes)
		assert.Equal(t, want.supported, KubeVirt.Supports(want.release, kubernetes), kubernetes)
	}
	assert.True(t, KubeVirt.Supports("devel", "v1.37.0"), "nothing is known against it")
}

func TestFailsOn4KSectors(t *testing.T) {
	for release, want := range map[string]bool{"v1.64.0": false, "v1.65.0": true, "1.66.0": true, CDIForBlockVolumes: false, "0.3.0": false, "": false} {
		assert.Equal(t, want, FailsOn4KSectors(release), release)
	}
}
