package checks

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/manager"
)

// Versions is also the schema of -o json. All its text is safe to print.
type Versions struct {
	Plugin     string `json:"plugin"`
	Kubernetes string `json:"kubernetes,omitempty"`
	// Keelson is the version that the stack has finished rolling out.
	Keelson    string             `json:"keelson,omitempty"`
	Components []ComponentVersion `json:"components,omitempty"`
	Warnings   []string           `json:"warnings,omitempty"`
}

// ComponentVersion has the version that its own resource reports, which may be none yet.
type ComponentVersion struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Keelsons means that one of Keelson's operators serves it.
	Keelsons bool `json:"keelsons"`
}

// ObserveVersions asks each component, since the HyperConverged's status stands still while hco-operator is down.
// With an error, it returns what it has learnt so far.
func ObserveVersions(ctx context.Context, live *cluster.Client, namespace string) (Versions, error) {
	r := Versions{Plugin: manager.Version()}
	err := r.observe(ctx, live, namespace)
	return r.judged(), err
}

func (r *Versions) observe(ctx context.Context, live *cluster.Client, namespace string) (err error) {
	if r.Kubernetes, err = live.KubernetesVersion(); err != nil {
		return err
	}
	raw, err := stored.Find(ctx, live, stored.Key(namespace))
	if err != nil {
		return err
	}
	if raw == nil {
		r.Warnings = append(r.Warnings, "there is no HyperConverged in the namespace "+namespace)
		return nil
	}
	hc := stored.Decode(raw).HyperConverged
	r.Keelson = installedVersion(hc)
	if r.Keelson == "" {
		r.Warnings = append(r.Warnings, "Keelson has not finished its first rollout, and so reports no version")
	}
	for _, c := range component.All {
		r.observeComponent(ctx, live, c, hc)
	}
	return nil
}

func (r *Versions) observeComponent(ctx context.Context, live client.Reader, c component.Component, hc *hcov1.HyperConverged) {
	found, err := installed.Find(ctx, live, c, hc, "")
	if err != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the version of %s is not known: %v", c.Kind, err))
	} else if found.Ours != nil {
		said := c.Report(found.Ours)
		r.Components = append(r.Components, ComponentVersion{c.Kind, said.Version, said.IsKeelsons()})
		r.Warnings = append(r.Warnings, kubevirt.OutdatedWarning(found.Ours)...)
	}
}

// judged adds the warnings of skew, and makes the cluster's text safe.
func (r Versions) judged() Versions {
	if skew := (Skew{r.Plugin, r.Keelson}); skew.Exists() {
		r.Warnings = append(r.Warnings, skew.String()+": "+skew.Fix())
	}
	if tooOld := kubernetesTooOld(r.Kubernetes); tooOld != "" {
		r.Warnings = append(r.Warnings, tooOld)
	}
	for i, c := range r.Components {
		if !c.Keelsons {
			r.Warnings = append(r.Warnings, component.Named(c.Name).UntestedVersion(c.Version)...)
		} else if c.Version != "" && r.Keelson != "" && c.Version != r.Keelson {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s is at %s and HCO at %s: unless an upgrade is under way, "+
				"give Keelson's operators the same version", c.Name, c.Version, r.Keelson))
		}
		r.Components[i].Version = terminal.Text(c.Version)
	}
	for i, warning := range r.Warnings {
		r.Warnings[i] = terminal.Text(warning)
	}
	r.Kubernetes, r.Keelson = terminal.Text(r.Kubernetes), terminal.Text(r.Keelson)
	return r
}

// Text gives each known part a line, and leaves out the warnings.
func (r Versions) Text() string {
	rows := [][]string{{"plugin", r.Plugin}, {"Kubernetes", r.Kubernetes}, {"Keelson", r.Keelson}}
	rows = slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
	for _, c := range r.Components {
		version := cmp.Or(c.Version, "not reported")
		if c.Keelsons && component.Named(c.Name).Peer != nil {
			version += " (Keelson's stub)"
		}
		rows = append(rows, []string{c.Name, version})
	}
	return terminal.Table(rows)
}

// oldestKubernetes is the first release that has all that the manifests use.
const oldestKubernetes = "1.30"

// kubernetesTooOld returns a message if Keelson cannot run on the version, or else "".
func kubernetesTooOld(reported string) string {
	parsed, err := version.ParseGeneric(reported)
	if err != nil || parsed.AtLeast(version.MustParseGeneric(oldestKubernetes)) {
		return ""
	}
	return fmt.Sprintf("Kubernetes %s is too old: Keelson needs %s or later", reported, oldestKubernetes)
}

// installedVersion returns the version that the stack has finished rolling out, or "".
func installedVersion(hc *hcov1.HyperConverged) string {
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
