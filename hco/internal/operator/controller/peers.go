package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	"keelson.dev/hco/internal/cluster/neighbours"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// observePeers adds to the input what only the peers' surroundings tell. A component that depends on something
// which cannot be read is marked, and stays as it is.
func (s *run) observePeers(ctx context.Context, p *pass.Pass) {
	inherited, err := s.openShift(s.cache).Read(ctx, s.input)
	s.input.OpenShift = inherited
	p.Check(err)
	others := neighbours.Reader(s.openShift(s.cache))
	p.For(monitoring.Part).Check(others.ReadPrometheus(ctx, s.trust, &s.input)) // KubeVirt keeps the account that it has.

	s.input.Schemas, s.input.Homes = map[string]served.Schema{}, map[string]string{}
	for _, c := range s.children {
		mayBeWritten := c.Served && !c.Unread && !c.lacksInput && c.inTheWay == ""
		if mayBeWritten && c.NeedsSchema(s.hc.HyperConverged) && !c.IsOff(s.hc.HyperConverged) {
			s.observeSchema(ctx, p.For(c.Kind), c)
		}
		if mayBeWritten && c.BesideVirtOperator {
			s.observeVirtOperator(ctx, p.For(c.Kind), c)
		}
		if mayBeWritten && !c.BesideVirtOperator {
			s.observeHome(ctx, p.For(c.Kind), c)
		}
		if mayBeWritten && c.Kind == networkaddons.Kind {
			s.observeCertificateIssuers(ctx, p.For(c.Kind), c)
			knowsMultus := p.For(c.Kind).Check(others.ReadMultus(ctx, &s.input))
			c.lacksInput = c.lacksInput || !knowsMultus
		}
	}
}

// observeVirtOperator learns where KubeVirt's resource belongs, and which version will serve it.
func (s *run) observeVirtOperator(ctx context.Context, p *pass.Pass, c *child) {
	exists := c.Object != nil
	if exists && conditions.IsTrue(conditions.Of(c.Object), conditions.Available) && c.Report(c.Object).Version != "" {
		return // A KubeVirt that is available has found its operator, and names its version.
	}
	operator, err := peeroperator.VirtOperator(ctx, s.cache, s.options.KubeVirtNamespace)
	s.input.VirtOperator = operator
	isAmbiguous := errors.As(err, &peeroperator.AmbiguousError{})
	switch {
	case isAmbiguous && exists:
		c.Explanation = health.SeveralVirtOperators(err)
	case isAmbiguous:
		p.Report(health.SeveralVirtOperators(err))
		c.lacksInput = true
	case err != nil:
		p.Check(err)
		c.lacksInput = true
	case operator.Namespace == "" && exists:
		c.Explanation = health.NoVirtOperator()
	case operator.Namespace == "":
		s.awaitVirtOperator(ctx, p, c)
	case exists && c.Object.GetNamespace() != operator.Namespace:
		c.Explanation = health.AwayFromVirtOperator(c.Object, operator.Namespace)
	}
}

// awaitVirtOperator holds KubeVirt's resource back while its CRD is new, since the Deployment may be on its way.
func (s *run) awaitVirtOperator(ctx context.Context, p *pass.Pass, c *child) {
	definition, err := kube.Definition(ctx, s.cache, c.APIKind())
	if definition == nil {
		c.lacksInput = !p.Check(err)
		return
	}
	left := time.Until(definition.CreationTimestamp.Add(p.Timings().VirtOperatorWait))
	if left > 0 {
		c.lacksInput = true
		c.Explanation = finding.New(finding.Waiting, "waiting for the Deployment of virt-operator, to learn its namespace")
		p.After(left)
	}
}

// observeCertificateIssuers learns whether anything could give the IPAM controller its certificate.
func (s *run) observeCertificateIssuers(ctx context.Context, p *pass.Pass, c *child) {
	isServed := func(kind kube.Kind) bool { return s.cache.Presence(kind) == kube.Served }
	if slices.ContainsFunc(networkaddons.CertificateIssuers, isServed) {
		return
	}
	if networkaddons.HasIPAMController(s.input) { // Memory is not enough to take a running controller away.
		for _, kind := range networkaddons.CertificateIssuers {
			presence, err := s.cache.ConfirmPresence(ctx, kind)
			c.lacksInput = !p.Check(err)
			if c.lacksInput || !presence.IsGoing() {
				return
			}
		}
	}
	s.input.NoCertificateIssuer = true
}
