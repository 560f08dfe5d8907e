package olm

import (
	"context"
	_ "unsafe" // for go:linkname

	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	"github.com/operator-framework/operator-lib/conditions"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups=operators.coreos.com,resources=operatorconditions,verbs=list;watch
// +kubebuilder:rbac:groups=operators.coreos.com,resources=operatorconditions,verbs=get;patch,namespace=kubevirt-hyperconverged

// AddToScheme registers OLM's OperatorCondition.
var AddToScheme = operatorsv2.AddToScheme

// readNamespace is how operator-lib finds the OperatorCondition's namespace. By default it reads a file that only a pod has,
// and the library has no option for that. Setting it lets the same code run in a pod and as a plain process.
//
//go:linkname readNamespace github.com/operator-framework/operator-lib/conditions.readNamespace
var readNamespace func() (string, error)

// SetupCondition keeps Upgradeable in the named OperatorCondition equal to the HyperConverged's.
// The name is empty if OLM did not install the operator, and then there is nothing to do.
func SetupCondition(env manager.Environment, name string) error {
	if name == "" {
		return nil
	}
	readNamespace = func() (string, error) { return env.Namespace, nil }
	writer, err := env.NewWriter(pass.Options{Owner: component.Owner})
	if err != nil {
		return err
	}
	condition := cache.Scope{Kind: kube.NewKind(operatorsv2.GroupVersion, "OperatorCondition"), Namespace: env.Namespace, Name: name, Keep: cache.Whole}
	changes := env.Cache.Sources([]cache.Scope{stored.Scope, condition}, cache.Enqueue(ctrl.Request{NamespacedName: stored.Key(env.Namespace)}))
	r := reconciler{cache: env.Cache, writer: writer}
	return env.Add(manager.Controller{Name: "operatorcondition", Reconciler: r, Sources: []source.Source{changes}})
}

type reconciler struct {
	cache  client.Reader
	writer *pass.Writer
}

func (r reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := r.writer.Begin(req)
	hc, err := stored.Get(ctx, r.cache, req.NamespacedName)
	if !p.Check(client.IgnoreNotFound(err)) {
		return p.Result()
	}
	factory := conditions.InClusterFactory{Client: budgeted{r.writer.Client, p}}
	upgradeable, err := factory.NewCondition(operatorsv2.ConditionType(operatorsv2.Upgradeable))
	if !p.Check(err) {
		return p.Result()
	}
	wanted := health.Upgradeable(hc.HyperConverged)
	p.Check(upgradeable.Set(ctx, wanted.Status, conditions.WithReason(wanted.Reason), conditions.WithMessage(wanted.Message)))
	return p.Result()
}

// budgeted turns operator-lib's update, which it always sends, into an edit of the pass, which is sent only if need be.
type budgeted struct {
	client.Client
	pass *pass.Pass
}

func (c budgeted) Update(ctx context.Context, after client.Object, _ ...client.UpdateOption) error {
	before := &operatorsv2.OperatorCondition{}
	if err := c.Get(ctx, client.ObjectKeyFromObject(after), before); err != nil {
		return err
	}
	if before.ResourceVersion == after.GetResourceVersion() { // Otherwise the watch has announced the change.
		c.pass.Edit(ctx, apply.Edit{Before: before, After: after})
	}
	return nil
}
