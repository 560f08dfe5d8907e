package cluster

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/neighbours"
	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/ownership"
)

// Rendering is the input that HCO would render from, and the resources that it would write.
type Rendering struct {
	Input   settings.Input
	Managed []Managed
	// Skipped says which components HCO would not write, and why.
	Skipped []string
}

// Managed is a component that HCO would write.
type Managed struct {
	component.Component
	// Live is nil if it has no resource yet.
	Live *unstructured.Unstructured
}

// With returns the rendering after an edit that changes neither a placement nor which components are on.
func (r Rendering) With(edited *unstructured.Unstructured) Rendering {
	hc := stored.Decode(edited)
	r.Input.HyperConverged, r.Input.Undecodable = hc.HyperConverged, hc.Undecodable
	r.Input = component.WithPreviousValues(r.Input, r.existing())
	return r
}

func (r Rendering) existing() (all []*unstructured.Unstructured) {
	for _, m := range r.Managed {
		if m.Live != nil {
			all = append(all, m.Live)
		}
	}
	return all
}

// ReadRendering needs the HyperConverged, and reads nothing if there is none.
func ReadRendering(ctx context.Context, c *Client, s *Snapshot) (err error) {
	if s.HyperConverged != nil {
		hc := stored.Decode(s.HyperConverged)
		s.Rendering, err = ObserveRendering(ctx, c, hc.HyperConverged, hc.Undecodable)
	}
	return err
}

// ObserveRendering takes a HyperConverged as the cluster would hold it, status and all. It counts the offered resources as handed over.
func ObserveRendering(
	ctx context.Context, c *Client, hc *hcov1.HyperConverged, undecodable field.ErrorList, offered ...*unstructured.Unstructured,
) (r Rendering, err error) {
	in := settings.Input{HyperConverged: hc, Undecodable: undecodable, OperatorVersion: manager.Version(), NoCertificateIssuer: true}
	for _, each := range component.All {
		if i := slices.IndexFunc(offered, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == each.Kind }); i >= 0 {
			r.Managed = append(r.Managed, Managed{each, offered[i]})
		} else if err := r.observeComponent(ctx, c, each, hc); err != nil {
			return r, err
		}
	}
	for _, m := range r.Managed {
		if m.Live != nil && m.Peer == nil { // It tells the version of the HCO that is installed.
			in.OperatorVersion = cmp.Or(m.Live.GetLabels()[ownership.VersionLabel], in.OperatorVersion)
		}
	}
	nodes, err := c.Nodes(ctx)
	if err != nil {
		return r, err
	}
	in.Cluster = topology.Describe(nodes, hc.Spec.Workloads.NodePlacement)
	for _, kind := range networkaddons.CertificateIssuers {
		isServed, err := c.Serves(kind)
		if err != nil {
			return r, err
		}
		in.NoCertificateIssuer = in.NoCertificateIssuer && !isServed
	}
	r.Input = component.WithPreviousValues(in, r.existing())
	r.observeSchemas(ctx, c)
	r.observeOptional(ctx, c)
	return r, nil
}

func (r *Rendering) observeComponent(ctx context.Context, c *Client, each component.Component, hc *hcov1.HyperConverged) error {
	isServed, err := c.Serves(each.APIKind())
	if !isServed {
		if !each.OmitIfAbsent || each.IsSwitchedOn(hc) {
			r.Skipped = append(r.Skipped, each.Kind+" is not installed")
		}
		return err
	}
	found, err := installed.Find(ctx, c, each, hc, "")
	live := cmp.Or(found.Ours, found.Offered)
	switch {
	case live == nil && each.IsOff(hc):
	case live == nil && len(found.Foreign) > 0 && each.IsOptional():
		r.Skipped = append(r.Skipped, NameOf(found.Foreign[0])+" is yours, and is left alone")
	case live == nil && len(found.Foreign) > 0:
		r.Skipped = append(r.Skipped, finding.Foreign(NameOf(found.Foreign[0])).Message)
	default:
		r.Managed = append(r.Managed, Managed{each, live})
	}
	return err
}

// observeSchemas only notes a failure, as observeOptional does.
func (r *Rendering) observeSchemas(ctx context.Context, c *Client) {
	r.Input.Schemas = map[string]served.Schema{}
	for _, each := range component.All {
		if isServed, _ := c.Serves(each.APIKind()); !isServed || !each.NeedsSchema(r.Input.HyperConverged) {
			continue
		}
		schema, err := installed.Schema(ctx, c, each)
		if err != nil {
			r.Skipped = append(r.Skipped, each.Kind+" may get fewer fields: "+err.Error())
			continue
		}
		r.Input.Schemas[each.Kind] = schema
	}
}

// observeOptional only notes a failure, since a preview is still of use to someone who may not read these.
func (r *Rendering) observeOptional(ctx context.Context, c *Client) {
	reader := openshift.Reader{Client: c, Serves: func(kind kube.Kind) bool {
		isServed, err := c.Serves(kind)
		return isServed || err != nil
	}}
	var err error
	if r.Input.OpenShift, err = reader.Read(ctx, r.Input); err != nil {
		r.Skipped = append(r.Skipped, "what is inherited from OpenShift may differ: "+err.Error())
	}
	others := neighbours.Reader(reader)
	if err := cmp.Or(others.ReadPrometheus(ctx, neighbours.NewTrust(c), &r.Input), others.ReadMultus(ctx, &r.Input)); err != nil {
		r.Skipped = append(r.Skipped, "what is fitted to the cluster's Prometheus and Multus may differ: "+err.Error())
	}
	r.Input.Homes = map[string]string{}
	for _, m := range r.Managed {
		if r.Input.Homes[m.Kind], err = peeroperator.Home(ctx, c, m.Kind, r.Input.Namespace); err != nil {
			r.Skipped = append(r.Skipped, m.Kind+"'s namespace may differ: "+err.Error())
		}
	}
	if !slices.ContainsFunc(r.Managed, func(m Managed) bool { return m.Kind == component.KubeVirtKind }) {
		return
	}
	if r.Input.VirtOperator, err = peeroperator.VirtOperator(ctx, c, ""); err != nil {
		r.Skipped = append(r.Skipped, "KubeVirt's namespace and gates may differ: "+err.Error())
	}
}

// HandOver is a resource that its user has offered to HCO.
type HandOver struct {
	Kind string
	// Saved means that the history has its spec.
	Saved bool
	// Loss is empty unless the hand-over would drop a setting.
	Loss finding.Finding
}

// ReadHandOvers needs Resources and Rendering.
func ReadHandOvers(ctx context.Context, c *Client, s *Snapshot) error {
	for _, each := range component.All {
		offered := s.Resources[each.Kind].Offered
		if offered == nil {
			continue
		}
		saved, err := history.Store{Reader: c, Namespace: s.Namespace}.Has(ctx, offered)
		if err != nil {
			return err
		}
		found := HandOver{Kind: each.Kind, Saved: saved}
		if s.HyperConverged != nil {
			if found.Loss, err = installed.CheckHandOver(ctx, c, each, offered, s.Rendering.Input); err != nil {
				return err
			}
		}
		s.HandOvers = append(s.HandOvers, found)
	}
	return nil
}
