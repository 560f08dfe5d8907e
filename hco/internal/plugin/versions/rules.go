package versions

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

// OldestKubernetes is the first release that has all that the manifests use.
const OldestKubernetes = "1.30"

// KubernetesTooOld returns a message if Keelson cannot run on the version, or else "".
func KubernetesTooOld(reported string) string {
	parsed, err := version.ParseGeneric(reported)
	if err != nil || parsed.AtLeast(version.MustParseGeneric(OldestKubernetes)) {
		return ""
	}
	return fmt.Sprintf("Kubernetes %s is too old: Keelson needs %s or later", reported, OldestKubernetes)
}

// Installed returns the version that the stack has finished rolling out, or "".
func Installed(hc *hcov1.HyperConverged) string {
	for _, v := range hc.Status.Versions {
		if v.Name == hcov1.OperatorVersionName {
			return v.Version
		}
	}
	return ""
}

// Skew is how the plugin's version stands to the installed one.
type Skew struct{ Plugin, Installed string }

// Exists reports whether both versions are known, and differ.
func (s Skew) Exists() bool { return s.Installed != "" && s.Installed != s.Plugin }

// PluginIsNewer is false if either version is not a semantic one.
func (s Skew) PluginIsNewer() bool {
	plugin, pluginErr := version.ParseSemantic(s.Plugin)
	installed, installedErr := version.ParseSemantic(s.Installed)
	return pluginErr == nil && installedErr == nil && plugin.GreaterThan(installed)
}

func (s Skew) String() string {
	return fmt.Sprintf("the plugin is %s and the cluster runs Keelson %s, so the plugin may render and judge differently", s.Plugin, s.Installed)
}

// Fix says how to end the skew.
func (s Skew) Fix() string {
	if s.PluginIsNewer() {
		return "see what an upgrade would change with 'kubectl hco check', or use the plugin of " + s.Installed
	}
	return "use the plugin of " + s.Installed
}
