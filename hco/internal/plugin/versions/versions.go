// Package versions says which versions of the stack's parts run, and which of them do not fit together.
package versions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/terminal"
)

// Report is also the schema of -o json. All its text is safe to print.
type Report struct {
	Plugin     string `json:"plugin"`
	Kubernetes string `json:"kubernetes,omitempty"`
	// Keelson is the version that the stack has finished rolling out.
	Keelson    string      `json:"keelson,omitempty"`
	Components []Component `json:"components,omitempty"`
	Warnings   []string    `json:"warnings,omitempty"`
}

// Component has the version that its own resource reports, which may be none yet.
type Component struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Keelsons means that one of Keelson's operators serves it.
	Keelsons bool `json:"keelsons"`
}

// Kubernetes returns the API server's version. Anyone may ask for it, so an error means that the cluster cannot be asked.
func Kubernetes(ctx context.Context, server discovery.ServerVersionInterface) (string, error) {
	info, err := discovery.ToServerVersionInterfaceWithContext(server).ServerVersionWithContext(ctx)
	if err != nil {
		return "", err
	}
	return info.GitVersion, nil
}

// Observe asks each component, since the HyperConverged's status stands still while hco-operator is down.
// With an error, it returns what it has learnt so far.
func Observe(ctx context.Context, live client.Reader, server discovery.ServerVersionInterface, namespace, plugin string) (Report, error) {
	r := Report{Plugin: plugin}
	err := r.observe(ctx, live, server, namespace)
	return r.judged(), err
}

func (r *Report) observe(ctx context.Context, live client.Reader, server discovery.ServerVersionInterface, namespace string) (err error) {
	if r.Kubernetes, err = Kubernetes(ctx, server); err != nil {
		return err
	}
	raw, err := stored.Find(ctx, live, stored.Key(namespace))
	if err != nil {
		return err
	} else if raw == nil {
		r.Warnings = append(r.Warnings, "there is no HyperConverged in the namespace "+namespace)
		return nil
	}
	hc := stored.Decode(raw).HyperConverged
	if r.Keelson = Installed(hc); r.Keelson == "" {
		r.Warnings = append(r.Warnings, "Keelson has not finished its first rollout, and so reports no version")
	}
	for _, c := range component.All {
		r.observeComponent(ctx, live, c, hc)
	}
	return nil
}

func (r *Report) observeComponent(ctx context.Context, live client.Reader, c component.Component, hc *hcov1.HyperConverged) {
	found, err := installed.Find(ctx, live, c, hc, "")
	if err != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the version of %s is not known: %v", c.Kind, err))
	} else if found.Ours != nil {
		said := c.Report(found.Ours)
		r.Components = append(r.Components, Component{c.Kind, said.Version, said.IsKeelsons()})
	}
}

// judged adds the warnings of skew, and makes the cluster's text safe.
func (r Report) judged() Report {
	if skew := (Skew{r.Plugin, r.Keelson}); skew.Exists() {
		r.Warnings = append(r.Warnings, skew.String()+": "+skew.Fix())
	}
	if tooOld := KubernetesTooOld(r.Kubernetes); tooOld != "" {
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
func (r Report) Text() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, part := range [][2]string{{"plugin", r.Plugin}, {"Kubernetes", r.Kubernetes}, {"Keelson", r.Keelson}} {
		if part[1] != "" {
			fmt.Fprintf(table, "%s\t%s\n", part[0], part[1])
		}
	}
	for _, c := range r.Components {
		version := cmp.Or(c.Version, "not reported")
		if c.Keelsons && component.Named(c.Name).Peer != nil {
			version += " (Keelson's stub)"
		}
		fmt.Fprintf(table, "%s\t%s\n", c.Name, version)
	}
	_ = table.Flush() // A strings.Builder never fails.
	return out.String()
}
