// Package preview shows what HCO would do to a cluster for a HyperConverged. It writes nothing.
package preview

import (
	"cmp"
	"context"
	"errors"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/pmezard/go-difflib/difflib"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/installed"
	"keelson.dev/hco/internal/nodes"
	"keelson.dev/hco/internal/openshift"
	"keelson.dev/hco/internal/render/networkaddons"
	"keelson.dev/hco/internal/settings"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/hco/internal/virtoperator"
	"keelson.dev/shared/apply"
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
		// A file in v1beta1 leaves alone what only v1 can say.
		if kept, found := applied.Annotations[hcov1.AnnotationV1OnlyFields]; found && !metav1.HasAnnotation(hc.ObjectMeta, hcov1.AnnotationV1OnlyFields) {
			metav1.SetMetaDataAnnotation(&hc.ObjectMeta, hcov1.AnnotationV1OnlyFields, kept)
		}
	} else if !kube.IsAbsent(err) {
		return Cluster{}, err
	}

	var cluster Cluster
	var existing []*unstructured.Unstructured
	for _, each := range component.All {
		found, err := installed.Find(ctx, c, each, hc, "")
		served, servedErr := isServed(c, each.APIKind())
		switch ours, foreign, err := found.Ours, found.Foreign, errors.Join(err, servedErr); {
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
	reader := openshift.Reader{Live: live, Serves: func(kind kube.Kind) bool {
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

// Diff returns a unified diff of the components, which is empty if none would change.
func (c Cluster) Diff() (string, error) {
	var all string
	for _, m := range c.managed {
		var wanted *unstructured.Unstructured
		var err error
		if !m.IsOff(c.Input.HyperConverged) {
			if wanted, err = m.RenderOver(m.live, c.Input); err != nil {
				return "", err
			}
		}
		before, after, err := beforeAndAfter(m.live, wanted)
		if err != nil {
			return "", err
		}
		name := kube.Name(m.Kind, cmp.Or(wanted, m.live))
		diff, err := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: before, B: after, FromFile: name, ToFile: name, Context: 3})
		if err != nil {
			return "", err
		}
		all += diff
	}
	return all, nil
}

// beforeAndAfter takes nil for a resource that is yet to be created, or is to be deleted.
func beforeAndAfter(live, wanted *unstructured.Unstructured) (before, after []string, err error) {
	if live == nil {
		text, err := yaml.Marshal(wanted.Object)
		return nil, difflib.SplitLines(string(text)), err
	}
	shown := live.DeepCopy()
	shown.SetManagedFields(nil)
	delete(shown.Object, "status")
	current, err := shown.MarshalJSON()
	if err != nil {
		return nil, nil, err
	}
	if before, err = lines(current); err != nil || wanted == nil {
		return before, nil, err
	}
	patch, err := apply.Patch(component.Owner, component.Intent(wanted), live)
	if err != nil {
		return nil, nil, err
	}
	patched, err := jsonpatch.MergePatch(current, patch)
	if err != nil {
		return nil, nil, err
	}
	after, err = lines(patched)
	return before, after, err
}

func lines(document []byte) ([]string, error) {
	text, err := yaml.JSONToYAML(document)
	return difflib.SplitLines(string(text)), err
}
