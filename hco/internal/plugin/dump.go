package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/resource"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"keelson.dev/hco/internal/plugin/dump"
)

// namedOmissions keeps the report short for a user with few rights. The archive lists them all.
const namedOmissions = 10

// dumpReport is the schema of -o json.
type dumpReport struct {
	File string `json:"file"`
	dump.Summary
}

func dumpCommand(p *plugin) *cobra.Command {
	var path string
	maxSize := resource.QuantityValue{Quantity: resource.MustParse("64Mi")}
	cmd := &cobra.Command{
		Use:   "dump",
		Short: "Gather resources, events, logs and versions into one archive for a bug report",
		Long: `Gather the stack's status, resources, events, logs, leases, webhooks, nodes and versions into one archive.
It needs no running operator, and holds no Secret or ConfigMap. Of the rest, it keeps what is known to be safe, and redacts all else.
What it may not read, or has no time or room for, is listed in the archive's left-out.txt.
Exits 0 once the archive is written, and 2 if the cluster cannot be asked.`,
		Example: `  # Write keelson-dump-<time>.tar.gz
  kubectl hco dump

  # For a large cluster
  kubectl hco dump --file big.tar.gz --timeout 10m --max-size 512Mi`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if maxSize.Sign() <= 0 {
				return errors.New("--max-size must be above zero")
			}
			folder := "keelson-dump-" + time.Now().UTC().Format("20060102-150405")
			report, err := p.dump(cmd.Context(), cmp.Or(path, folder+".tar.gz"), dump.Options{
				Folder: folder, MaxBytes: int(maxSize.Value()), ReadUntil: p.limit.deadline.Add(-p.limit.length / 3),
				Progress: func(part string) { p.note("reading " + part) },
			})
			if err == nil {
				p.printResult(report, report.text)
			}
			return err
		},
	}
	p.outputFlag(cmd)
	cmd.Flags().StringVar(&path, "file", "", "The archive to write, which must not exist (default keelson-dump-<time>.tar.gz)")
	timeoutFlag(cmd, 3*time.Minute)
	cmd.Flag("timeout").Usage = "How long it may take. After two thirds of that it stops reading, and writes what there is"
	cmd.Flags().Var(&maxSize, "max-size", "The most that the archive may unpack to")
	return cmd
}

func (p *plugin) dump(ctx context.Context, path string, opts dump.Options) (dumpReport, error) {
	c, err := p.connect(ctx)
	if err != nil {
		return dumpReport{}, err
	}
	if _, err := c.KubernetesVersion(); err != nil {
		return dumpReport{}, failed(err)
	}
	opts.Logs, err = corev1client.NewForConfig(c.Config)
	if err != nil {
		return dumpReport{}, failed(err)
	}
	file, err := createPrivate(path)
	if err != nil {
		return dumpReport{}, err
	}
	opts.Client, opts.Namespace = c, p.namespace(ctx, c)
	summary, err := dump.Write(ctx, file, opts)
	if err := errors.Join(err, file.Close()); err != nil {
		return dumpReport{}, refused("%w", errors.Join(err, os.Remove(path)))
	}
	return dumpReport{path, summary}, nil
}

func (r dumpReport) text() string {
	var out strings.Builder
	for _, omission := range r.LeftOut[:min(len(r.LeftOut), namedOmissions)] {
		fmt.Fprintln(&out, "left out:", omission)
	}
	if more := len(r.LeftOut) - namedOmissions; more > 0 {
		fmt.Fprintf(&out, "left out: %d more, which the archive's left-out.txt lists\n", more)
	}
	fmt.Fprintf(&out, "Wrote %s, with %d files. Look through it before you share it.\n", r.File, r.Files)
	return out.String()
}
