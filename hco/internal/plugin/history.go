package plugin

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/plugin/revisions"
	"keelson.dev/hco/internal/plugin/terminal"
)

func historyCommand(p *plugin) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history [REVISION [REVISION]]",
		Short: "List the settings that the HyperConverged has had, show one, or compare two",
		Long: fmt.Sprintf(`List the last %d settings of the HyperConverged, show one as a manifest, or compare two.
The list also has the spec of any component from before HCO took it over. It outlives an uninstall.
Exits 1 if there is no such revision, and 2 if the cluster cannot be asked.`, history.Limit),
		Example: `  # See who has changed what
  kubectl hco history

  # Save a revision as a file that can be applied
  kubectl hco history 3 > hyperconverged.yaml

  # See what has changed from one revision to another
  kubectl hco history 3 5`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error { return p.history(cmd.Context(), args) },
	}
	p.outputFlag(cmd)
	return cmd
}

func (p *plugin) history(ctx context.Context, args []string) error {
	numbers, err := revisionNumbers(args)
	if err != nil {
		return err
	}
	c, err := p.connect(ctx)
	if err != nil {
		return err
	}
	list, err := history.Store{Reader: c, Namespace: p.namespace(ctx, c)}.List(ctx)
	if err != nil {
		return failed(err)
	}
	chosen := make([]history.Revision, len(numbers))
	for i, number := range numbers {
		if chosen[i], err = wholeRevision(list, number); err != nil {
			return err
		}
	}
	switch len(chosen) {
	case 0:
		return p.listRevisions(ctx, c, list)
	case 1:
		return p.showRevision(revisions.EntryOf(list, chosen[0]))
	}
	return p.compareRevisions(chosen[0].Settings, chosen[1].AsWritten())
}

func (p *plugin) listRevisions(ctx context.Context, c client.Reader, list history.List) error {
	hc, err := stored.Find(ctx, c, stored.Key(p.namespace(ctx, c)))
	if err != nil {
		return failed(err)
	}
	report := revisions.Describe(list, hc)
	p.notes("warning", report.Warnings)
	p.printResult(report, report.Table)
	return nil
}

func (p *plugin) showRevision(entry revisions.Entry) error {
	manifest, err := terminal.YAML(entry.Object.Object)
	p.printResult(entry, func() string { return string(manifest) })
	return err
}

func (p *plugin) compareRevisions(from, to *unstructured.Unstructured) error {
	if from.GetKind() != to.GetKind() {
		return fmt.Errorf("one revision is of a %s, and the other of a %s", from.GetKind(), to.GetKind())
	}
	diff, err := revisions.Diff(from, to)
	p.printResult(map[string]string{"diff": diff}, func() string { return terminal.Lines(diff) })
	return err
}

func revisionNumbers(args []string) (numbers []int64, _ error) {
	for _, arg := range args {
		number, err := strconv.ParseInt(arg, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%q is not the number of a revision: 'kubectl hco history' lists them", arg)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

func wholeRevision(list history.List, number int64) (history.Revision, error) {
	r := list.Numbered(number)
	switch {
	case r == nil:
		return history.Revision{}, refused("there is no revision %d: 'kubectl hco history' lists them", number)
	case r.Settings == nil:
		return history.Revision{}, refused("revision %d is damaged", number)
	}
	return *r, nil
}
