package controller

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// knownSchema is that of one generation of a CRD.
type knownSchema struct {
	served.Schema
	uid        types.UID
	generation int64
}

// observeSchema learns which fields a component's CRD has. It asks the API server only when that has changed.
func (s *run) observeSchema(ctx context.Context, p *pass.Pass, c *child) {
	definition, err := kube.Definition(ctx, s.cache, c.APIKind())
	if definition == nil {
		c.lacksInput = !p.Check(err) || c.lacksInput
		return
	}
	known := s.schemas[c.Kind]
	if known.uid != definition.UID || known.generation != definition.Generation {
		schema, err := installed.Schema(ctx, s.live, c.Component)
		if !p.Check(err) {
			c.lacksInput = true
			return
		}
		known = knownSchema{schema.NamesOnly(), definition.UID, definition.Generation}
		s.schemas[c.Kind] = known
	}
	s.input.Schemas[c.Kind] = known.Schema
}
