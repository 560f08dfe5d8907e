package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/plugin/checks"
	"keelson.dev/shared/manager"
)

func checkCommand(p *plugin) *cobra.Command {
	var out output
	var opts checks.Options
	var path string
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

  # List what has failed
  kubectl hco check -o json | jq '.results[] | select(.verdict == "failed")'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if path != "" {
				file, err := p.read(cmd.Context(), path)
				if err != nil {
					return err
				}
				for _, warning := range file.Warnings {
					p.note("warning: " + warning)
				}
				opts.HyperConverged, opts.Wording = file.HyperConverged, new(stored.WordingOf(file.Written))
				opts.Namespace = cmp.Or(*p.flags.Namespace, file.Namespace)
			}
			report, err := p.check(cmd.Context(), opts)
			if err != nil {
				return err
			}
			fmt.Fprint(p.Out, out.format(report, func() string { return report.Text(painterFor(p.Out)) }))
			if !report.OK {
				return exit{status: exitNo}
			}
			return nil
		},
	}
	outputFlag(cmd, &out)
	cmd.Flags().BoolVar(&opts.Pre, "pre", false, "Check for an install or an upgrade: fail only for what would stop that")
	cmd.Flags().StringVarP(&path, "filename", "f", "", "Check this HyperConverged in place of the cluster's: a file, folder or URL, or - for standard input")
	return cmd
}

// checkFirst runs the checks of 'check --pre' for the HyperConverged that is about to be applied, and prints them to
// standard error. It returns an exit error if one has failed, or if the cluster cannot be asked.
func (p *plugin) checkFirst(ctx context.Context, hc *hcov1.HyperConverged) error {
	report, err := p.check(ctx, checks.Options{Pre: true, HyperConverged: hc, Namespace: hc.Namespace})
	if err != nil {
		return err
	}
	fmt.Fprint(p.ErrOut, report.Text(painterFor(p.ErrOut)))
	if !report.OK {
		return exit{status: exitNo, cause: errors.New("a check has failed: apply its fix, and run this again")}
	}
	return nil
}

func (p *plugin) check(ctx context.Context, opts checks.Options) (checks.Report, error) {
	c, server, err := p.connectWithDiscovery()
	if err != nil {
		return checks.Report{}, err
	}
	if opts.Version = manager.Version(); opts.Namespace == "" {
		opts.Namespace = p.namespace()
	}
	seen, err := checks.Observe(ctx, c, server, opts)
	if err != nil {
		return checks.Report{}, unreachable(err)
	}
	return checks.Run(seen), nil
}
