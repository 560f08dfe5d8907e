package installer

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/crds"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
)

// installedKinds are those of the CRDs that the stub installs.
var installedKinds = []kube.Kind{kinds.CDIConfig, kinds.Cron, kinds.DataSource, kinds.DataVolume, kinds.StorageProfile}

func crdNames() (names []string) {
	for _, kind := range installedKinds {
		names = append(names, kind.CRDName())
	}
	return names
}

// Setup adds the controller of the CDI resource.
func Setup(c *cluster.Cluster, webhooks *admission.Server) error {
	definitions, err := crds.Load()
	if err != nil {
		return err
	}
	writer, err := c.NewWriter(pass.Options{Name: "cdi-crds", Owner: crdOwner, Events: c.Manager.GetEventRecorder(c.Name), StatusCheck: c.StatusCheck})
	if err != nil {
		return err
	}
	c.Readiness.Add("status", c.StatusCheck.Err)
	r := &reconciler{Cluster: c, crdWriter: writer, webhooks: webhooks, crds: definitions}
	return errors.Join(c.Add(manager.Controller{Name: "installer", Reconciler: r, Sources: r.sources()}), r.followTLSProfile())
}

func (r *reconciler) sources() []source.Source {
	all := r.enqueueWhere(func(metav1.Object) bool { return true })
	sources := []source.Source{
		r.Cache.Source(cluster.Resources, pass.EnqueueSelf, r.enqueueOthers),
		r.Cache.Source(cache.Definitions, all.Named(crdNames()...)),
		r.Cache.Kinds(all, installedKinds...),
		r.Cache.Sources([]cache.Scope{cluster.Configs, cluster.Profiles, cluster.StorageClasses}, all),
		r.Cache.Source(cluster.Crons, all.If(concernsFight)),
		r.Cache.FailuresChanged.Source(all),
		r.webhooks.Changed.Source(all),
	}
	// Users' objects matter to the status only while they may hold up a deletion.
	for _, scope := range []cache.Scope{cluster.DataVolumes, cluster.DataSources, cluster.Crons} {
		holdsUpCRD := func(cache.Change) bool { return r.Cache.Presence(scope.Kind) == kube.Terminating }
		sources = append(sources, r.Cache.Source(scope, all.If(holdsUpCRD), r.enqueueWhere(kube.Deleting)))
	}
	return sources
}

func concernsFight(change cache.Change) bool {
	return slices.ContainsFunc(change.States(), func(cron *cache.Object) bool { return fightOf(cron.Unstructured()).Found() })
}

// enqueueOthers wakes the resources that may take the place of the one that has changed.
func (r *reconciler) enqueueOthers(change cache.Change, queue cache.Queue) {
	r.enqueueWhere(func(cdi metav1.Object) bool { return cdi.GetName() != change.Key.Name })(change, queue)
}

// enqueueWhere returns a handler that wakes each CDI resource which passes the test.
func (r *reconciler) enqueueWhere(concerned func(metav1.Object) bool) cache.Handler {
	return func(_ cache.Change, queue cache.Queue) {
		for cdi, err := range kube.Each(context.Background(), r.Cache.LastKnown(), kinds.CDI) {
			if err == nil && concerned(cdi) { // Until the first list there is only an error. That list announces each.
				queue.Add(ctrl.Request{NamespacedName: client.ObjectKeyFromObject(cdi)})
			}
		}
	}
}
