// Package cluster reads a stack from outside, for the plugin and the Helm hook. What a plan rests on is one [Snapshot].
package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
)

// Snapshot is what has been read of a cluster. Each field is filled by one [Part], and whatever does not exist is nil.
type Snapshot struct {
	// Namespace is that of the operators.
	Namespace string
	// Now is the API server's time.
	Now time.Time

	// CRD is the HyperConverged's.
	CRD            *apiextensionsv1.CustomResourceDefinition
	HyperConverged *unstructured.Unstructured
	History        history.List
	// Resources are those of each component, by its kind.
	Resources map[string]installed.Found
	Rendering Rendering
	HandOvers []HandOver

	// Operators are Keelson's, by name, and Peers those of other projects, by the kinds that they serve.
	Operators map[string]Operator
	Peers     map[string]*PeerOperator
	CDI       CDIInstall
	Upstream  upstream.Traces

	Nodes topology.Cluster
	Owned Owned
	// Workloads are the first few that an uninstall would destroy.
	Workloads workloads.Found

	// Objects are the others that a plan has asked for, with [ReadNamed] or [ReadAll].
	Objects []*unstructured.Unstructured
}

// Part reads one part of a snapshot. It may rely on those before it.
type Part func(context.Context, *Client, *Snapshot) error

// Query says what a plan needs, so that it takes no other request or permission.
type Query struct {
	Namespace string
	Parts     []Part
}

// Observe takes a snapshot.
func (q Query) Observe(ctx context.Context, c *Client) (Snapshot, error) {
	s := Snapshot{Namespace: q.Namespace}
	err := s.Read(ctx, c, q.Parts...)
	s.Now = Now(ctx)
	return s, err
}

// Read adds parts to a snapshot.
func (s *Snapshot) Read(ctx context.Context, c *Client, parts ...Part) error {
	for _, read := range parts {
		if err := read(ctx, c, s); err != nil {
			return err
		}
	}
	return nil
}

// If reads parts only if those before them call for that.
func If(isNeeded func(Snapshot) bool, parts ...Part) Part {
	return func(ctx context.Context, c *Client, s *Snapshot) error {
		if !isNeeded(*s) {
			return nil
		}
		return s.Read(ctx, c, parts...)
	}
}

// parallelReads keeps a plan about a hundred objects quick from far away.
const parallelReads = 8

// ReadNamed adds to Objects those that exist of the given identities. The namespace of a kind that has none is ignored.
func ReadNamed[List ~[]*unstructured.Unstructured](identities func(Snapshot) List) Part {
	return func(ctx context.Context, c *Client, s *Snapshot) error {
		wanted := identities(*s)
		found := make([]*unstructured.Unstructured, len(wanted))
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(parallelReads)
		for i, identity := range wanted {
			group.Go(func() error {
				obj := KindOf(identity).Empty()
				exists, err := kube.Get(ctx, c, KindOf(identity), client.ObjectKeyFromObject(identity), obj)
				if exists {
					found[i] = obj
				}
				return err
			})
		}
		err := group.Wait()
		s.add(found...)
		return err
	}
}

// ReadAll adds to Objects those of a kind.
func ReadAll(kind kube.Kind, opts ...client.ListOption) Part {
	return func(ctx context.Context, c *Client, s *Snapshot) error {
		for obj, err := range kube.EachWhole(ctx, c, kind, opts...) {
			if err != nil {
				return err
			}
			s.add(obj)
		}
		return nil
	}
}

func (s *Snapshot) add(objects ...*unstructured.Unstructured) {
	for _, obj := range objects {
		if obj != nil && s.Find(obj) == nil {
			s.Objects = append(s.Objects, obj)
		}
	}
}

// Find returns the one of Objects that has an identity, or nil.
func (s Snapshot) Find(identity client.Object) *unstructured.Unstructured {
	kind := identity.GetObjectKind().GroupVersionKind().GroupKind()
	for _, obj := range s.Objects {
		inNamespace := obj.GetNamespace() == "" || obj.GetNamespace() == identity.GetNamespace()
		if obj.GetName() == identity.GetName() && inNamespace && obj.GroupVersionKind().GroupKind() == kind {
			return obj
		}
	}
	return nil
}

// ReadCRD fills CRD.
func ReadCRD(ctx context.Context, c *Client, s *Snapshot) error {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	found, err := kube.Get(ctx, c, kube.CRD, client.ObjectKey{Name: hcov1.CRDName}, crd)
	if found {
		s.CRD = crd
	}
	return err
}

// ReadHyperConverged asks for the stored version first, if the CRD has been read.
// That needs no webhook, and upstream 1.18's v1 is not the one that we know.
func ReadHyperConverged(ctx context.Context, c *Client, s *Snapshot) (err error) {
	first := stored.KindV1
	if s.CRD != nil && s.StorageVersion() != first.Version {
		first = stored.Kind
	}
	s.HyperConverged, err = stored.FindFirstIn(ctx, c, first, stored.Key(s.Namespace))
	return err
}

// StorageVersion is that of the CRD, which must exist.
func (s Snapshot) StorageVersion() string {
	version, _ := apihelpers.GetCRDStorageVersion(s.CRD) // The API server admits no CRD without one.
	return version
}

// HasV1 reports whether a HyperConverged's CRD defines that version.
func HasV1(crd *apiextensionsv1.CustomResourceDefinition) bool {
	return slices.ContainsFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Name == stored.KindV1.Version
	})
}

// GetsV1 reports whether an install has that version on: a new one does, and any other stays as it is.
func (s Snapshot) GetsV1() bool { return s.CRD == nil || HasV1(s.CRD) }

// Decoded returns the HyperConverged in v1beta1, or an empty one if there is none.
func (s Snapshot) Decoded() *hcov1.HyperConverged {
	if s.HyperConverged == nil {
		return &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: hcov1.Name}}
	}
	return stored.Decode(s.HyperConverged).HyperConverged
}

// ReadHistory fills History.
func ReadHistory(ctx context.Context, c *Client, s *Snapshot) (err error) {
	s.History, err = history.Store{Reader: c, Namespace: s.Namespace}.List(ctx)
	return err
}

// ReadResources needs the HyperConverged.
func ReadResources(ctx context.Context, c *Client, s *Snapshot) (err error) {
	hc := s.Decoded()
	s.Resources = map[string]installed.Found{}
	for _, each := range component.All {
		if s.Resources[each.Kind], err = installed.List(ctx, c, each, hc, ""); err != nil {
			return err
		}
	}
	return nil
}

// Components returns those of Resources that are HCO's.
func (s Snapshot) Components() (ours []*unstructured.Unstructured) {
	for _, each := range component.All {
		if obj := s.Resources[each.Kind].Ours; obj != nil {
			ours = append(ours, obj)
		}
	}
	return ours
}

// ReadOperators fills Operators.
func ReadOperators(ctx context.Context, c *Client, s *Snapshot) (err error) {
	s.Operators, err = ObserveOperators(ctx, c, s.Namespace)
	return err
}

// ReadPeers fills Peers and CDI.
func ReadPeers(ctx context.Context, c *Client, s *Snapshot) (err error) {
	s.Peers = map[string]*PeerOperator{}
	for _, operator := range []peeroperator.Operator{peeroperator.KubeVirt, peeroperator.CDI, peeroperator.NetworkAddons} {
		if s.Peers[operator.Serves()], err = FindPeer(ctx, c, operator); err != nil {
			return err
		}
	}
	s.CDI, err = ObserveCDI(ctx, c)
	return err
}

// ReadUpstream fills Upstream.
func ReadUpstream(ctx context.Context, c *Client, s *Snapshot) (err error) {
	s.Upstream, err = upstream.Find(ctx, c, s.Namespace)
	return err
}

// ReadWorkloads needs the HyperConverged.
func ReadWorkloads(ctx context.Context, c *Client, s *Snapshot) (err error) {
	s.Workloads, err = losses.Workloads(ctx, c, s.Decoded().Spec)
	if errors.As(err, &kube.UnservedError{}) {
		return fmt.Errorf("workloads may exist: %w; serve that version again", err)
	}
	return err
}

// ReadNodes needs the HyperConverged.
func ReadNodes(ctx context.Context, c *Client, s *Snapshot) error {
	all, err := c.Nodes(ctx)
	s.Nodes = topology.Describe(all, s.Decoded().Spec.Workloads.NodePlacement)
	return err
}

// NotRunning returns why the first of some of Keelson's operators is not at work, or nil.
func (s Snapshot) NotRunning(names ...string) error {
	for _, name := range names {
		if operator := s.Operators[name]; operator.State != Running {
			return fmt.Errorf("%s is not running: %s", name, operator.Why)
		}
	}
	return nil
}
