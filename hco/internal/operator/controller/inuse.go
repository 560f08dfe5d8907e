package controller

import (
	"context"

	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/workloads"
)

// isInUse reports whether users' objects would go with a component that is turned off, or may.
func (s *run) isInUse(ctx context.Context, p *pass.Pass, c *child) bool {
	found, err := losses.Search(s.hc.Spec, workloads.InGroup(c.Group)...).Find(ctx, s.live)
	if len(found) > 0 {
		p.Report(finding.New(finding.Waiting, "it would take along %s", found))
		p.After(p.Timings().Recheck) // Workloads are watched only during an uninstall.
	}
	return !p.Check(err) || len(found) > 0
}
