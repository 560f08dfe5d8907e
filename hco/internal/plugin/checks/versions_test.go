package checks

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKubernetesTooOld(t *testing.T) {
	for reported, tooOld := range map[string]bool{"v1.29.9": true, "v1.30.0-eks-1": false, "v1.34.3+k3s1": false, "unknown": false} {
		assert.Equal(t, tooOld, kubernetesTooOld(reported) != "", reported)
	}
}

func TestSkew(t *testing.T) {
	for _, tc := range []struct {
		Skew
		exists, pluginIsNewer bool
	}{
		{Skew{"0.2.0", "0.2.0"}, false, false},
		{Skew{"0.2.0", ""}, false, false},
		{Skew{"0.10.0", "0.9.0"}, true, true},
		{Skew{"0.2.0", "0.2.0-rc.1"}, true, true},
		{Skew{"0.1.0", "0.2.0"}, true, false},
		{Skew{"dev", "0.2.0"}, true, false},
	} {
		assert.Equal(t, tc.exists, tc.Exists(), "%#v", tc.Skew)
		assert.Equal(t, tc.pluginIsNewer, tc.PluginIsNewer(), "%#v", tc.Skew)
	}
}

func TestWarnings(t *testing.T) {
	for want, report := range map[string]Versions{
		"": {Plugin: "0.2.0", Keelson: "0.2.0", Kubernetes: "v1.34.0", Components: []ComponentVersion{{"CDI", "0.2.0", true}, {"KubeVirt", "v1.8.4", false}}},

		"use the plugin of 0.3.0":                 {Plugin: "0.2.0", Keelson: "0.3.0"},
		"Kubernetes v1.28.0 is too old":           {Kubernetes: "v1.28.0"},
		"SSP is at 0.1.0 and HCO at 0.2.0":        {Plugin: "0.2.0", Keelson: "0.2.0", Components: []ComponentVersion{{"SSP", "0.1.0", true}}},
		`KubeVirt v2.0\x1b is outside the tested`: {Components: []ComponentVersion{{"KubeVirt", "v2.0\x1b", false}}},
	} {
		if warnings := report.judged().Warnings; want == "" {
			assert.Empty(t, warnings)
		} else if assert.Len(t, warnings, 1, want) {
			assert.Contains(t, warnings[0], want)
		}
	}
}
