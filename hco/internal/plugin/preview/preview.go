// Package preview shows what HCO would do to a cluster for a HyperConverged. It writes nothing.
package preview

import (
	"cmp"
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/virtoperator"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// Cluster is what exists, and the input that HCO would render from there.
type Cluster struct {
	Input settings.Input
	// Skipped says which components HCO would not write, and why.
	Skipped []string

	managed []managed
}

type managed struct {
	component.Component
	live *unstructured.Unstructured // nil if there is none yet
}

// Observe reads the cluster. The version is for when no installed component tells HCO's own.
func Observe(ctx context.Context, c client.Client, hc *hcov1.HyperConverged, version string) (Cluster, error) {
	hc = hc.DeepCopy()
	if applied, err := stored.Get(ctx, c, client.ObjectKeyFromObject(hc)); err == nil {
		hc.UID, hc.Status = applied.UID, applied.Status
		// Applying a file leaves alone the pauses that others have set and, in v1beta1, what only v1 can say.
		for _, key := range append(pause.Annotations(applied), hcov1.AnnotationV1OnlyFields) {
			if kept, found := applied.Annotations[key]; found && !metav1.HasAnnotation(hc.ObjectMeta, key) {
				metav1.SetMetaDataAnnotation(&hc.ObjectMeta, key, kept)
			}
		}
	} else if !kube.IsAbsent(err) {
		return Cluster{}, err
	}
	return ObserveStored(ctx, c, hc, version)
}

// ObserveStored is Observe for a HyperConverged that is as the cluster would hold it, status and all.
func ObserveStored(ctx context.Context, c client.Client, hc *hcov1.HyperConverged, version string) (Cluster, error) {
	var cluster Cluster
	var existing []*unstructured.Unstructured
	for _, each := range component.All {
		found, err := installed.Find(ctx, c, each, hc, "")
		served, servedErr := isServed(c, each.APIKind())
		switch ours, foreign, err := cmp.Or(found.Ours, found.Offered), found.Foreign, errors.Join(err, servedErr); {
		case servedErr == nil && !served:
			if !each.OmitIfAbsent || each.IsSwitchedOn(hc) {
				cluster.Skipped = append(cluster.Skipped, each.Kind+" is not installed")
			}
		case err != nil:
			return Cluster{}, err
		case ours == nil && each.IsOff(hc):
		case ours == nil && len(foreign) > 0:
			cluster.Skipped = append(cluster.Skipped, finding.Foreign(kube.Name(each.Kind, foreign[0])).Message)
		default:
			cluster.managed = append(cluster.managed, managed{each, ours})
			if ours != nil {
				existing = append(existing, ours)
			}
			if ours != nil && each.Peer == nil {
				version = cmp.Or(ours.GetLabels()[ownership.VersionLabel], version)
			}
		}
	}
	described, err := nodes.Describe(ctx, c, hc)
	if err != nil {
		return Cluster{}, err
	}
	cluster.Input = component.WithPreviousValues(settings.Input{HyperConverged: hc, OperatorVersion: version, Cluster: described}, existing)
	return cluster, cluster.observePeers(ctx, c)
}

func (c *Cluster) observePeers(ctx context.Context, live client.Client) error {
	c.observeOpenShift(ctx, live)
	c.Input.NoCertificateIssuer = true
	for _, kind := range networkaddons.CertificateIssuers {
		served, err := isServed(live, kind)
		if err != nil {
			return err
		}
		c.Input.NoCertificateIssuer = c.Input.NoCertificateIssuer && !served
	}
	if !slices.ContainsFunc(c.managed, func(m managed) bool { return m.Kind == component.KubeVirtKind }) {
		return nil
	}
	// The diff is still of use to someone who may not list Deployments, or has several virt-operators.
	var err error
	if c.Input.VirtOperator, err = virtoperator.Find(ctx, live, ""); err != nil {
		c.Skipped = append(c.Skipped, "KubeVirt's namespace and gates may differ: "+err.Error())
	}
	return nil
}

// observeOpenShift does as HCO does with a setting that it cannot read, which is to change nothing.
func (c *Cluster) observeOpenShift(ctx context.Context, live client.Client) {
	reader := openshift.Reader{Client: live, Serves: func(kind kube.Kind) bool {
		served, err := isServed(live, kind)
		return served || err != nil
	}}
	var err error
	if c.Input.OpenShift, err = reader.Read(ctx, c.Input); err != nil {
		c.Skipped = append(c.Skipped, "what is inherited from OpenShift may differ: "+err.Error())
	}
}

func isServed(c client.Client, kind kube.Kind) (bool, error) {
	_, err := c.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if kube.IsAbsent(err) {
		return false, nil
	}
	return err == nil, err
}
