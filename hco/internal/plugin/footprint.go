package plugin

import (
	"context"

	"keelson.dev/hco/internal/cluster"
)

// findFootprint connects, and finds the stack's namespaces. It warns of those that it could not look for.
func (p *plugin) findFootprint(ctx context.Context) (*cluster.Client, cluster.Footprint, error) {
	c, err := p.connect(ctx)
	if err != nil {
		return nil, cluster.Footprint{}, err
	}
	if _, err := c.KubernetesVersion(); err != nil {
		return nil, cluster.Footprint{}, failed(err)
	}
	where, gaps := cluster.FindFootprint(ctx, c, p.namespace(ctx, c))
	warnOf(p.note, gaps)
	return c, where, nil
}

func warnOf(note func(string), gaps []error) {
	for _, gap := range gaps {
		note("warning: " + gap.Error())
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
