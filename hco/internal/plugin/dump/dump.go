// Package dump gathers what a bug report needs into one archive. It only reads, and needs no running operator.
//
// Nothing that goes wrong with one file stops the others: the archive lists what it lacks, and why.
package dump

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"golang.org/x/sync/errgroup"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"keelson.dev/hco/internal/cluster"
)

const (
	// parallel is how many files are fetched at once.
	parallel = 8
	// fileShare is the part of the archive that one file may take: a sixteenth.
	fileShare = 16
)

// Options shape a dump.
type Options struct {
	Client *cluster.Client
	Logs   corev1client.PodsGetter
	// Namespace is that of Keelson's operators.
	Namespace string
	// Folder is the one that the archive unpacks into.
	Folder string
	// MaxBytes limits the files, before compression.
	MaxBytes int
	// ReadUntil must leave time to redact and compress what has been read.
	ReadUntil time.Time
	// Progress is told of each part as it begins.
	Progress func(part string)
}

// file is one of the archive's. With an error, its draft is what there is of it.
type file struct {
	name  string
	fetch func(context.Context) (draft, error)
}

// dumper makes the files.
type dumper struct {
	Options
	where   cluster.Footprint
	archive *archive
}

// Write returns an error only if the archive cannot be written. When ctx ends, it leaves out the rest.
func Write(ctx context.Context, to io.Writer, opts Options) (Summary, error) {
	d := &dumper{Options: opts, archive: newArchive(to, opts.Folder, opts.MaxBytes)}
	d.read(ctx)
	return d.archive.close(ctx)
}

var errNoTime = errors.New("time ran out: raise --timeout")

func (d *dumper) read(ctx context.Context) {
	ctx, cancel := context.WithDeadlineCause(ctx, d.ReadUntil, errNoTime)
	defer cancel()
	var gaps []error
	d.where, gaps = cluster.FindFootprint(ctx, d.Client, d.Namespace)
	d.leaveOut(ctx, "namespaces", gaps...)

	// What matters most comes first, since time and room may run out.
	for _, part := range []struct {
		name  string
		files func() []file
	}{
		{"the stack's resources", d.stackResources},
		{"status, checks, versions and events", d.reports},
		{"nodes, webhooks and storage", d.clusterResources},
		{"logs", func() []file { return d.logs(ctx) }},
		{"virtual machines and volumes", func() []file { return d.lists("", workloadKinds) }},
	} {
		d.Progress(part.name)
		d.fetchAll(ctx, part.files())
	}
}

func (d *dumper) fetchAll(ctx context.Context, files []file) {
	var group errgroup.Group
	group.SetLimit(parallel)
	for _, f := range files {
		group.Go(func() error {
			if ctx.Err() != nil {
				d.leaveOut(ctx, f.name, ctx.Err())
				return nil
			}
			content, err := f.fetch(ctx)
			d.archive.add(f.name, content)
			d.leaveOut(ctx, f.name, err)
			return nil
		})
	}
	_ = group.Wait() // The archive has the errors.
}

// leaveOut passes over nil errors, and gives the cause in place of the bare news that ctx has ended.
func (d *dumper) leaveOut(ctx context.Context, what string, errs ...error) {
	for _, err := range errs {
		if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
			err = cmp.Or(context.Cause(ctx), err)
		}
		if err != nil {
			d.archive.leaveOut(what, err)
		}
	}
}

func (d *dumper) maxFileBytes() int { return d.MaxBytes / fileShare }
