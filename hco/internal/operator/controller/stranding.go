package controller

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/guests"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/pass"
)

// wouldStrand reports whether a write would take virt-handler from under running machines, or might.
// The webhook refuses such an edit too, but it fails open, and a pause may have held the edit back since.
func (s *run) wouldStrand(ctx context.Context, p *pass.Pass, c *child, wanted *unstructured.Unstructured) bool {
	if c.Kind != component.KubeVirtKind {
		return false
	}
	edit := machines.EditOf(c.Object, wanted)
	if !edit.MovesHandler() {
		return false
	}
	nodes, err := s.nodes.List(ctx)
	if !p.Check(err) {
		return true
	}
	objection, err := guests.Objection(ctx, s.live, s.hc.HyperConverged, edit, nodes)
	if objection.Found() {
		p.Report(objection)
		p.After(p.Timings().Recheck) // Machines are not watched.
	}
	return !p.Check(err) || objection.Found()
}
