package plugin

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/hco/internal/plugin/terminal"
)

func pollCommand(p *plugin) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "poll [IMAGE...]",
		Short: "Look for new versions of golden images now, without waiting for their schedule",
		Long: `Look for new versions of golden images now, without waiting for their schedule.
CDI then imports a new version as it would on its schedule; 'kubectl hco wait --image' follows that.
Exits 0 once each source has answered, 1 if a poll fails or an image that you name has no source to poll, and 2 if the cluster cannot be asked.`,
		Example: `  # Poll for one image, and wait for its import
  kubectl hco poll fedora
  kubectl hco wait --image fedora

  # Poll for all of them
  kubectl hco poll

  # List what that would poll
  kubectl hco poll --dry-run`,
	}
	cmd.RunE = func(cmd *cobra.Command, images []string) error {
		return p.withClient(func(ctx context.Context, c *cluster.Client) error { return p.poll(ctx, c, images) })(cmd, images)
	}
	cmd.Flags().BoolVar(&p.dryRun, "dry-run", false, "Only list what would be polled")
	timeoutFlag(cmd, 3*time.Minute)
	p.outputFlag(cmd)
	return cmd
}

func (p *plugin) poll(ctx context.Context, c *cluster.Client, images []string) error {
	poll, err := p.preparePoll(ctx, c, images)
	if err != nil {
		return err
	}
	if !p.dryRun {
		err = runner(c, p.ErrOut).Run(ctx, poll.Query(), poll.Steps)
	}
	results := poll.Results()
	p.printResult(results, func() string { return pollTable(results) })
	isFailure := func(r golden.Result) bool {
		return r.Outcome == golden.Failed || r.Outcome == golden.Skipped && len(images) > 0
	}
	if err == nil && slices.ContainsFunc(results, isFailure) {
		return exit{status: exitNo}
	}
	return err
}

// preparePoll waits only while the operators are behind an edit, since a poll of the crons from before that would be of no use.
func (p *plugin) preparePoll(ctx context.Context, c *cluster.Client, images []string) (*golden.Poll, error) {
	poll, err := golden.NewPoll(ctx, c, p.namespace(ctx, c), images)
	if errors.As(err, &golden.Pending{}) {
		err = runner(c, p.ErrOut).Await(ctx, func(ctx context.Context, c *cluster.Client) (err error) {
			poll, err = golden.NewPoll(ctx, c, p.namespace(ctx, c), images)
			return err
		})
	}
	return poll, err
}

func pollTable(results []golden.Result) string {
	if len(results) == 0 {
		return "There is no golden image.\n"
	}
	rows := [][]string{{"IMAGE", "CRON", "OUTCOME", "DIGEST"}}
	var details strings.Builder
	for _, each := range results {
		rows = append(rows, []string{each.Image, each.Namespace + "/" + each.Cron, string(each.Outcome), cmp.Or(each.Digest, "-")})
		if each.Message != "" {
			details.WriteString(terminal.Text(each.Cron+": "+each.Message) + "\n")
		}
		if each.Next != "" {
			details.WriteString("  next: " + terminal.Text(each.Next) + "\n")
		}
	}
	return terminal.Table(rows) + details.String()
}
