package plugin

import (
	"context"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/plugin/checks"
	"keelson.dev/shared/manager"
)

func versionCommand(p *plugin) *cobra.Command {
	var clientOnly bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the versions of the plugin, Kubernetes, Keelson and the components, and warn of skew",
		Long: `Print the versions of the plugin, Kubernetes, Keelson and the components.
It warns if the plugin or an operator has another version than the stack, or if a peer has an untested one.
A warning fails nothing. Exits 2 if the cluster cannot be asked.`,
		Example: `  kubectl hco version

  # Only the plugin's, with no cluster
  kubectl hco version --client`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			report := checks.Versions{Plugin: manager.Version()}
			if !clientOnly {
				report, err = p.versions(cmd.Context())
			}
			p.printResult(report, report.Text)
			p.notes("warning", report.Warnings)
			return err
		},
	}
	p.outputFlag(cmd)
	cmd.Flags().BoolVar(&clientOnly, "client", false, "Do not ask the cluster")
	return cmd
}

// versions returns at least the plugin's own, also with an error.
func (p *plugin) versions(ctx context.Context) (checks.Versions, error) {
	c, err := p.connect(ctx)
	if err != nil {
		return checks.Versions{Plugin: manager.Version()}, err
	}
	report, err := checks.ObserveVersions(ctx, c, p.namespace(ctx, c))
	return report, failed(err)
}
