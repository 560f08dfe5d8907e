package checks

import (
	"cmp"
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
)

// usualKubeVirtNamespace is the one that KubeVirt's release manifest makes.
const usualKubeVirtNamespace = "kubevirt"

// Options say what is checked.
type Options struct {
	// Namespace is that of Keelson's operators.
	Namespace string
	// Pre checks for an install or an upgrade. What that would add is not missed, and only what would stop it fails.
	Pre bool
	// HyperConverged, if set, is checked in place of the one in the cluster.
	HyperConverged *hcov1.HyperConverged
	// Wording, if set, is that of its author.
	Wording *stored.Wording
	// KubeVirt, if set, is the release to preview in place of the one that an install with no flags would bring. It may be the running one, or empty.
	KubeVirt *install.Release
	// NetworkAddons means that the install is about to add them.
	NetworkAddons bool
}

// fact is something that was read, or why it was not. One that is missing spoils only the checks that need it.
type fact[T any] struct {
	value T
	err   error
}

func factOf[T any](value T, err error) fact[T] { return fact[T]{value, err} }

// Observation is all that the checks rest on.
type Observation struct {
	pre               bool
	namespace         string
	kubernetes        string
	skew              Skew
	onOpenShift       bool
	addsNetworkAddons bool

	// applied is the HyperConverged in the cluster, or nil.
	applied   fact[*unstructured.Unstructured]
	operators fact[map[string]cluster.Operator]
	upstream  fact[upstream.Traces]
	// elsewhere is the operators' namespace, if that is another.
	elsewhere fact[string]

	virtOperator fact[settings.VirtOperator]
	// virtOperatorDeployment is empty if it was not found, or cannot be read.
	virtOperatorDeployment appsv1.Deployment
	realCDI                fact[*cluster.PeerOperator]
	cdi                    fact[cluster.CDIInstall]
	// kubeVirtNamespace is nil if it does not exist.
	kubeVirtNamespace fact[*metav1.PartialObjectMetadata]
	// components and handOvers are by kind.
	handOvers  map[string]fact[finding.Finding]
	components map[string]fact[componentState]

	nodes          fact[[]corev1.Node]
	storageClasses fact[[]storagev1.StorageClass]
	profiles       fact[map[string]*cdiv1.StorageProfile]
	monitors       fact[monitors]
	webhooks       fact[[]webhook]

	now      time.Time
	kubeVirt cluster.KubeVirt
	// fleet is empty unless a KubeVirt runs.
	fleet  fact[machines.Fleet]
	survey machines.Survey
	target *install.Release

	// assumed means that an empty HyperConverged is checked, for want of another.
	assumed bool
	// input is what HCO would render from, and rendered is what it would make of that.
	input    settings.Input
	wording  stored.Wording
	rendered fact[specs]
	named    []named
	upgrade  fact[preview.Report]
}

// observer remembers if the connection failed, and then asks no more. That is no answer, whereas a refusal is one.
type observer struct {
	client       *cluster.Client
	disconnected error
}

func (o *observer) ask(request func() error) error {
	if o.disconnected != nil {
		return o.disconnected
	}
	err := request()
	if cluster.GotNoAnswer(err) {
		o.disconnected = err
	}
	return err
}

func (o *observer) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	return o.ask(func() error { return o.client.Get(ctx, key, obj, opts...) })
}

func (o *observer) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return o.ask(func() error { return o.client.List(ctx, list, opts...) })
}

func observe(ctx context.Context, c *cluster.Client, opts Options) (seen Observation, _ error) {
	kubernetes, err := c.KubernetesVersion()
	if err != nil {
		return seen, err
	}
	seen = Observation{pre: opts.Pre, namespace: opts.Namespace, kubernetes: kubernetes, skew: Skew{Plugin: manager.Version()}}
	seen.now, seen.target, seen.addsNetworkAddons = cluster.Now(ctx), opts.KubeVirt, opts.NetworkAddons
	o := &observer{client: c.KeepingSummaries()}
	seen.observeInstall(ctx, o)
	seen.observeCluster(ctx, o)
	if err := seen.observeStack(ctx, o, opts); err != nil {
		return seen, err
	}
	seen.observeNamed(ctx, o)
	seen.monitors = factOf(seen.observeMonitors(ctx, o))
	seen.observeFleet(ctx, o)
	return seen, cmp.Or(ctx.Err(), o.disconnected)
}

func (seen *Observation) observeInstall(ctx context.Context, o *observer) {
	seen.applied = factOf(stored.Find(ctx, o, stored.Key(seen.namespace)))
	seen.operators = factOf(cluster.ObserveOperators(ctx, o, seen.namespace))
	seen.elsewhere = factOf(cluster.Elsewhere(ctx, o, seen.namespace))
	seen.upstream = factOf(upstream.Find(ctx, o, seen.namespace))
	seen.virtOperator = factOf(peeroperator.VirtOperator(ctx, o, ""))
	if namespace := seen.virtOperator.value.Namespace; namespace != "" {
		_ = o.Get(ctx, client.ObjectKey{Namespace: namespace, Name: peeroperator.KubeVirt.Name}, &seen.virtOperatorDeployment)
	}
	seen.realCDI = factOf(cluster.FindPeer(ctx, o, peeroperator.CDI))
	seen.cdi = factOf(cluster.ObserveCDI(ctx, o))
	seen.kubeVirtNamespace = factOf(kube.GetMetadata(ctx, o, kube.Namespace, client.ObjectKey{Name: seen.kubeVirtHome()}))
}

func (seen *Observation) observeCluster(ctx context.Context, o *observer) {
	seen.nodes.err = o.ask(func() (err error) {
		seen.nodes.value, err = o.client.Nodes(ctx)
		return err
	})
	var classes storagev1.StorageClassList
	err := o.List(ctx, &classes)
	seen.storageClasses = factOf(classes.Items, err)
	seen.profiles = factOf(observeProfiles(ctx, o))
	seen.onOpenShift, _ = o.client.Serves(openshift.ClusterVersion) // Without an answer, there is at worst a warning too many.
	seen.webhooks = factOf(observeWebhooks(ctx, o, seen.namespace))
}

// kubeVirtHome returns the namespace in which KubeVirt's pods run, or would after an install.
func (seen Observation) kubeVirtHome() string {
	return cmp.Or(seen.virtOperator.value.Namespace, usualKubeVirtNamespace)
}
