package plugin

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/plugin/footprint"
	"keelson.dev/hco/internal/plugin/versions"
)

// findFootprint connects, and finds the stack's namespaces. It warns of those that it could not look for.
func (p *plugin) findFootprint(ctx context.Context) (client.Client, footprint.Footprint, error) {
	c, server, err := p.connectWithDiscovery()
	if err != nil {
		return nil, footprint.Footprint{}, err
	}
	if _, err := versions.Kubernetes(ctx, server); err != nil {
		return nil, footprint.Footprint{}, unreachable(err)
	}
	where, gaps := footprint.Find(ctx, c, p.namespace())
	p.warnOf(gaps)
	return c, where, nil
}

func (p *plugin) warnOf(gaps []error) {
	for _, gap := range gaps {
		p.note("warning: " + gap.Error())
	}
}

// noteOnce returns a note for a command that looks again and again. It repeats no text, and passes over the errors of an interruption.
func (p *plugin) noteOnce(ctx context.Context) func(text string) {
	said := map[string]bool{}
	return func(text string) {
		if !said[text] && ctx.Err() == nil {
			said[text] = true
			p.note(text)
		}
	}
}
