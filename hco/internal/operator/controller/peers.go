package controller

import (
	"context"
	"errors"
	"time"

	"keelson.dev/hco/internal/cluster/virtoperator"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// observePeers adds to the input what only the peers' surroundings tell.
func (s *run) observePeers(ctx context.Context, p *pass.Pass) {
	var err error
	s.input.OpenShift, err = s.openShift(s.reader).Read(ctx, s.input)
	p.Check(err)
	for _, c := range s.children {
		switch p := p.For(c.Kind); {
		case !c.Served || c.Unread || c.held || c.inTheWay != "":
		case c.BesideVirtOperator:
			c.held = !s.observeVirtOperator(ctx, p, c)
		case c.Kind == networkaddons.Kind:
			c.held = !p.Check(s.observeCertificateIssuers(ctx))
		}
	}
}

// observeVirtOperator reports whether KubeVirt may be written. It looks only while that matters:
// a KubeVirt that is available has found its operator, and names its version.
func (s *run) observeVirtOperator(ctx context.Context, p *pass.Pass, c *child) bool {
	if c.Object != nil && conditions.IsTrue(conditions.Of(c.Object), conditions.Available) && c.Report(c.Object).Version != "" {
		return true
	}
	found, err := virtoperator.Find(ctx, s.reader, s.options.KubeVirtNamespace)
	s.input.VirtOperator = found
	switch ambiguous := errors.As(err, &virtoperator.AmbiguousError{}); {
	case ambiguous && c.Object != nil:
		c.Explanation = health.SeveralVirtOperators(err)
	case ambiguous:
		p.Report(health.SeveralVirtOperators(err))
		return false
	case !p.Check(err):
		return false
	case found.Namespace == "" && c.Object == nil:
		return s.awaitVirtOperator(ctx, p, c)
	case found.Namespace == "":
		c.Explanation = health.NoVirtOperator()
	case c.Object != nil && c.Object.GetNamespace() != found.Namespace:
		c.Explanation = health.AwayFromVirtOperator(c.Object, found.Namespace)
	}
	return true
}

// awaitVirtOperator reports whether the wait is over.
func (s *run) awaitVirtOperator(ctx context.Context, p *pass.Pass, c *child) bool {
	definition, err := kube.Definition(ctx, s.reader, c.APIKind())
	if definition == nil {
		return p.Check(err)
	}
	left := time.Until(definition.CreationTimestamp.Add(p.Timings().VirtOperatorWait))
	if left > 0 {
		c.Explanation = finding.New(finding.Waiting, "waiting for the Deployment of virt-operator, to learn its namespace")
		p.After(left)
	}
	return left <= 0
}

// observeCertificateIssuers asks for the CRDs before it takes the IPAM controller away,
// since a kind also looks absent while a starting API server has not listed it yet.
func (s *run) observeCertificateIssuers(ctx context.Context) error {
	for _, kind := range networkaddons.CertificateIssuers {
		if s.kinds[kind].State() == crdwatch.Served {
			return nil
		}
	}
	if networkaddons.HasIPAMController(s.input) {
		for _, kind := range networkaddons.CertificateIssuers {
			if presence, err := s.kinds[kind].Presence(ctx); err != nil || presence == kube.Served || presence == kube.Unserved {
				return err
			}
		}
	}
	s.input.NoCertificateIssuer = true
	return nil
}
