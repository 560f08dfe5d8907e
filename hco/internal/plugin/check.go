package plugin

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/version"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/plugin/checks"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/manifest"
)

func checkCommand(p *plugin) *cobra.Command {
	var opts checks.Options
	var path, kubeVirt string
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check that the cluster can run the stack, and say how to mend it if not",
		Long: `Check that the cluster can run the stack, and say how to mend it if not. It writes nothing.
A plugin that is newer than the cluster's Keelson also shows what its upgrade would change.
Exits 1 if a check has failed, and 2 if the cluster cannot be asked. A warning, or what cannot be known, fails nothing.`,
		Example: `  # Before an install or an upgrade
  kubectl hco check --pre

  # Check a HyperConverged against the cluster before you apply it
  kubectl hco check -f hyperconverged.yaml

  # See what an upgrade of KubeVirt would do
  kubectl hco check --kubevirt-version v1.9.0

  # List what has failed
  kubectl hco check -o json | jq '.results[] | select(.verdict == "failed")'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if kubeVirt != "" {
				if _, err := version.ParseSemantic(kubeVirt); err != nil {
					return fmt.Errorf("--kubevirt-version must be one such as %s: %w", install.KubeVirt.Releases[0], err)
				}
				opts.KubeVirt = &install.Release{Version: "v" + strings.TrimPrefix(kubeVirt, "v")}
			}
			report, err := p.check(cmd.Context(), path, opts)
			if err != nil {
				return err
			}
			p.printResult(report, func() string { return report.Text(painterFor(p.Out)) })
			if !report.OK {
				return exit{status: exitNo}
			}
			return nil
		},
	}
	p.outputFlag(cmd)
	cmd.Flags().BoolVar(&opts.Pre, "pre", false, "Check for an install or an upgrade: fail only for what would stop that")
	cmd.Flags().StringVarP(&path, "filename", "f", "", "Check the HyperConverged as it would be once this is applied: a file, folder or URL, or - for standard input")
	cmd.Flags().StringVar(&kubeVirt, "kubevirt-version", "", "Show what an upgrade to this release of KubeVirt brings, and which machines would move or stay behind")
	return cmd
}

// checkFirst runs the checks of 'check --pre' for what is about to be installed, and prints them to
// standard error. It returns an exit error if one has failed, or if the cluster cannot be asked.
func (p *plugin) checkFirst(ctx context.Context, c *cluster.Client, planned *install.Plan) error {
	hc := planned.HyperConverged
	report, err := checks.Run(ctx, c, checks.Options{
		Pre: true, HyperConverged: hc, Namespace: hc.Namespace, KubeVirt: &planned.KubeVirt, NetworkAddons: planned.HasNetworkAddons(),
	})
	if err != nil {
		return failed(err)
	}
	fmt.Fprint(p.ErrOut, report.Text(painterFor(p.ErrOut)))
	if !report.OK {
		return refused("a check has failed: apply its fix, and run this again")
	}
	return nil
}

func (p *plugin) check(ctx context.Context, path string, opts checks.Options) (_ checks.Report, err error) {
	var file manifest.File
	if path != "" {
		if file, err = p.read(ctx, path); err != nil {
			return checks.Report{}, err
		}
		p.notes("warning", file.Warnings)
		*p.flags.Namespace = cmp.Or(*p.flags.Namespace, file.Namespace)
	}
	c, err := p.connect(ctx)
	if err != nil {
		return checks.Report{}, err
	}
	opts.Namespace = p.namespace(ctx, c)
	if path != "" {
		file.Namespace = opts.Namespace
		opts.HyperConverged, opts.Wording = file.HyperConverged, new(stored.WordingOf(file.Written))
		applied, _, err := applying{}.result(ctx, c, file)
		if err == nil { // Otherwise the checks say what they cannot read.
			opts.HyperConverged = applied.HyperConverged
		}
	}
	report, err := checks.Run(ctx, c, opts)
	return report, failed(err)
}
