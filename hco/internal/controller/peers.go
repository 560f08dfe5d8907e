package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/virtoperator"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/crdwatch"
)

// deploymentWait is how long after KubeVirt's CRD its operator's Deployment may still be on its way.
// The two come in one manifest, and a KubeVirt resource that was made in the wrong place is never moved.
const deploymentWait = 10 * time.Second

// observePeers adds to the input what only the peers' surroundings tell.
func (p *pass) observePeers(ctx context.Context) {
	for _, c := range p.children {
		var err error
		switch {
		case !c.Served || c.unread || c.inTheWay != "":
		case c.Kind == component.KubeVirtKind:
			err = p.observeVirtOperator(ctx, c)
		case c.Kind == component.NetworkAddonsKind:
			err = p.observeCertificateIssuers(ctx)
		}
		if err != nil {
			c.Err, c.held = err, true
		}
	}
}

// observeVirtOperator looks only while it matters: a KubeVirt that is available has found its operator,
// and names its version.
func (p *pass) observeVirtOperator(ctx context.Context, c *child) error {
	if c.Object != nil && conditions.IsTrue(conditions.Of(c.Object), conditions.Available) && c.Report(c.Object).Version != "" {
		return nil
	}
	found, err := virtoperator.Find(ctx, p.client, p.options.KubeVirtNamespace)
	p.input.VirtOperator = found
	switch ambiguous := errors.As(err, &virtoperator.AmbiguousError{}); {
	case ambiguous && c.Object != nil:
		c.Explanation = err.Error()
	case ambiguous:
		return usersFault{err}
	case err != nil:
		return err
	case found.Namespace == "" && c.Object == nil:
		return p.awaitVirtOperator(ctx, c)
	case found.Namespace == "":
		c.Explanation = "no Deployment has the label kubevirt.io=virt-operator"
	case c.Object != nil && c.Object.GetNamespace() != found.Namespace:
		c.Explanation = fmt.Sprintf("it is in the namespace %s, but virt-operator serves only %s; "+
			"if it has deployed nothing, delete it, and it is made again there", c.Object.GetNamespace(), found.Namespace)
	}
	return nil
}

func (p *pass) awaitVirtOperator(ctx context.Context, c *child) error {
	definition, err := c.kind.Definition(ctx)
	if definition == nil {
		return err
	}
	if left := time.Until(definition.CreationTimestamp.Add(deploymentWait)); left > 0 {
		c.held, c.Explanation = true, "waiting for the Deployment of virt-operator, to learn its namespace"
		c.retries = append(c.retries, left)
	}
	return nil
}

// observeCertificateIssuers asks for the CRDs before it takes the IPAM controller away,
// since a kind also looks absent while a starting API server has not listed it yet.
func (p *pass) observeCertificateIssuers(ctx context.Context) error {
	if slices.ContainsFunc(p.issuers, func(kind *crdwatch.Kind) bool { return kind.State() == crdwatch.Served }) {
		return nil
	}
	if component.HasIPAMController(p.input) {
		for _, kind := range p.issuers {
			if definition, err := kind.Definition(ctx); err != nil || definition != nil && definition.DeletionTimestamp == nil {
				return err
			}
		}
	}
	p.input.NoCertificateIssuer = true
	return nil
}
