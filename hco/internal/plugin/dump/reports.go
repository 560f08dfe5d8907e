package dump

import (
	"context"
	"errors"
	"strings"

	"keelson.dev/hco/internal/plugin/checks"
	"keelson.dev/hco/internal/plugin/diagnosis"
	"keelson.dev/hco/internal/plugin/logs"
	"keelson.dev/hco/internal/plugin/terminal"
)

// reports are what the plugin's other commands print.
func (d *dumper) reports() []file {
	return []file{d.report("status.txt", d.status), d.report("check.txt", d.check), d.report("version.txt", d.versions), d.report("events.txt", d.events)}
}

func (d *dumper) report(name string, text func(context.Context) (string, error)) file {
	return file{name, func(ctx context.Context) (draft, error) {
		all, err := text(ctx)
		kept := tail{maxBytes: d.maxFileBytes()}
		for line := range strings.Lines(all) {
			kept.add(strings.TrimSuffix(line, "\n"))
		}
		content, cut := kept.content()
		return content, errors.Join(err, cut)
	}}
}

func (d *dumper) status(ctx context.Context) (string, error) {
	seen, err := diagnosis.Observe(ctx, d.Client, d.Namespace)
	if err != nil {
		return "", err
	}
	err = seen.ObserveFleet(ctx, d.Client)
	return diagnosis.Diagnose(seen).Tree(terminal.Plain), err
}

func (d *dumper) check(ctx context.Context) (string, error) {
	report, err := checks.Run(ctx, d.Client, checks.Options{Namespace: d.Namespace})
	if err != nil {
		return "", err
	}
	return report.Text(terminal.Plain), nil
}

func (d *dumper) versions(ctx context.Context) (string, error) {
	report, err := checks.ObserveVersions(ctx, d.Client, d.Namespace)
	text := report.Text()
	for _, warning := range report.Warnings {
		text += "warning: " + warning + "\n"
	}
	return text, err
}

func (d *dumper) events(ctx context.Context) (string, error) {
	all, gaps := logs.Events(ctx, d.Client, d.where.All())
	return logs.EventsText(all, terminal.Plain), errors.Join(gaps...)
}
