package takeover

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/imageref"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// state is what is left of upstream, and what there is of Keelson.
type state struct {
	backup *backup
	crd    *unstructured.Unstructured
	// hc is nil if there is none.
	hc         *unstructured.Unstructured
	components objects

	operators, webhooks, leftovers, extras objects
	olm                                    olm

	// keelson is hco-operator's Deployment, or nil.
	keelson *unstructured.Unstructured
}

func (c Cluster) observe(ctx context.Context) (s state, err error) {
	if s.backup, err = c.loadBackup(ctx); err != nil {
		return state{}, err
	}
	for _, step := range []func(context.Context, *state) error{
		c.observeResources, c.observeOperators, c.observeWebhooks, c.observeOLM, c.observeLeftovers, c.observeExtras,
	} {
		if err := step(ctx, &s); err != nil {
			return state{}, err
		}
	}
	return s, nil
}

func (c Cluster) observeResources(ctx context.Context, s *state) (err error) {
	if s.crd, s.hc, err = c.readHyperConverged(ctx); s.hc == nil {
		return err
	}
	for _, each := range component.All {
		found, err := installed.Find(ctx, c.Client, each, stored.Decode(s.hc).HyperConverged, "")
		if err != nil {
			return err
		}
		if found.Ours != nil {
			s.components = append(s.components, found.Ours)
		}
	}
	return nil
}

// readHyperConverged asks for the stored version first. That needs no webhook, and 1.18's v1 is not the one that we know.
func (c Cluster) readHyperConverged(ctx context.Context) (crd, hc *unstructured.Unstructured, err error) {
	if crd, err = c.get(ctx, hyperConvergedCRD()); crd == nil {
		return nil, nil, err
	}
	hc, err = stored.FindFirstIn(ctx, c.Client, hyperConvergedIn(storageVersion(crd)), stored.Key(c.Namespace))
	return crd, hc, err
}

func (c Cluster) observeOperators(ctx context.Context, s *state) error {
	deployments, err := c.list(ctx, upstream.DeploymentKind, client.InNamespace(c.Namespace))
	s.operators = deployments.where(isUpstreamsOperator)
	s.keelson = deployments.where(isKeelsons).find(named(upstream.DeploymentKind, c.Namespace, operators.HCO))
	return err
}

func (c Cluster) observeWebhooks(ctx context.Context, s *state) error {
	for _, kind := range []kube.Kind{upstream.MutatingKind, upstream.ValidatingKind} {
		all, err := c.list(ctx, kind)
		if err != nil {
			return err
		}
		s.webhooks = append(s.webhooks, all.where(func(obj *unstructured.Unstructured) bool { return callsUpstream(obj, c.Namespace) })...)
	}
	return nil
}

func (c Cluster) observeLeftovers(ctx context.Context, s *state) error {
	candidates := slices.Concat(c.in(leftovers), s.olm.permissions)
	if realCDI, err := operators.FindRealCDI(ctx, c.Client); err != nil {
		return err
	} else if realCDI != nil && realCDI.Deployment.Namespace == c.Namespace { // The stub cannot run there too.
		candidates = append(candidates, c.in(stubLeftovers)...)
	}
	found, err := c.existing(ctx, candidates)
	s.leftovers = found.where(func(obj *unstructured.Unstructured) bool { return !isKeelsons(obj) })
	return err
}

// observeExtras finds what is to go in an uninstall and at no other time, and is not kept so yet.
func (c Cluster) observeExtras(ctx context.Context, s *state) error {
	if s.hc == nil {
		return nil
	}
	var listed objects
	for _, ref := range stored.Decode(cmp.Or(s.backup.HyperConverged, s.hc)).Status.RelatedObjects {
		listed = append(listed, named(kube.KindOf(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)), ref.Namespace, ref.Name))
	}
	listed, err := c.existing(ctx, listed.where(mayBeExtra))
	if err != nil {
		return err
	}
	known, err := c.existing(ctx, c.in(extras))
	// Upstream also lists what it only edits, such as the console's configuration.
	made := listed.where(func(obj *unstructured.Unstructured) bool {
		return obj.GetLabels()[ownership.ManagedByLabel] == component.Owner.Operator && known.find(obj) == nil
	})
	s.extras = slices.Concat(known, made).where(func(obj *unstructured.Unstructured) bool {
		// Once upstream is gone and its extras are marked, an object of such a name that has no owner is a user's.
		isUpstreams := s.hasUpstream() || !s.backup.Installed || len(stackOwners(obj)) > 0
		return isUpstreams && !takenover.IsKept(obj) && !isKeelsons(obj) && !hasLastingOwner(obj) && s.leftovers.find(obj) == nil
	})
	if err != nil || !takenover.IsOwnedByCDI(s.backup.secret) {
		return err
	}
	listed, err = c.existing(ctx, s.backup.Extras)
	s.extras = append(s.extras, listed.where(func(obj *unstructured.Unstructured) bool { return takenover.IsOwnedByCDI(obj) })...)
	return err
}

// mayBeExtra rules out what Keelson manages, and the kinds whose deletion would take something else along.
func mayBeExtra(obj *unstructured.Unstructured) bool {
	kind := obj.GetKind()
	return !slices.Contains([]string{"Namespace", "PersistentVolumeClaim", kube.CRD.Kind, component.PriorityClass.Kind.Kind}, kind) &&
		!slices.ContainsFunc(component.All, func(c component.Component) bool { return c.Kind == kind })
}

// hasLastingOwner reports whether an object belongs to something that the takeover leaves in place, and that outlasts a slip.
func hasLastingOwner(obj *unstructured.Unstructured) bool {
	for _, owner := range obj.GetOwnerReferences() {
		if !slices.Contains(passingOwners, owner.Kind) {
			return true
		}
	}
	return false
}

// hasUpstream reports whether anything of upstream's is left to stop or to clear.
func (s state) hasUpstream() bool {
	return len(s.operators)+len(s.webhooks)+len(s.leftovers)+len(s.olm.csvs)+len(s.olm.subscriptions) > 0
}

// isAdopted reports whether Keelson has written a component already. Upstream's settings are then no longer there to see.
func (s state) isAdopted() bool { return len(s.components.where(isKeelsons)) > 0 }

// upstreamVersion is "" if nothing says it any more.
func (s state) upstreamVersion() string {
	for _, deployment := range s.operators {
		for _, container := range objectsAt(deployment.Object, "spec", "template", "spec", "containers") {
			for _, variable := range objectsAt(container, "env") {
				if variable["name"] == "HCO_KV_IO_VERSION" {
					return textAt(variable, "value")
				}
			}
		}
	}
	if s.backup.UpstreamVersion != "" {
		return s.backup.UpstreamVersion
	}
	// Keelson never changes the version label of a peer's resource.
	if cdi := s.components.ofKind(component.Named("CDI").APIKind()); len(cdi) > 0 {
		return cdi[0].GetLabels()[ownership.VersionLabel]
	}
	return ""
}

// registry returns where the Keelson that is installed has its images, or "".
func (s state) registry() string {
	if s.keelson == nil {
		return ""
	}
	return imageref.Registry(imageOf(s.keelson))
}

func imageOf(deployment *unstructured.Unstructured) string {
	return textAt(objectsAt(deployment.Object, "spec", "template", "spec", "containers")[0], "image")
}

func hyperConvergedCRD() *unstructured.Unstructured { return named(kube.CRD, "", hcov1.CRDName) }

func hyperConvergedIn(version string) kube.Kind {
	if version == stored.KindV1.Version {
		return stored.KindV1
	}
	return stored.Kind
}
