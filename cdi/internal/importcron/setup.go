package importcron

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/imagelabel"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/pass"
)

var neededCRDs = []string{cdiv1.DataImportCronCRDName, cdiv1.DataSourceCRDName, cdiv1.DataVolumeCRDName}

// Setup adds the DataImportCron controller.
func Setup(c *cluster.Cluster) error {
	r, crons := &reconciler{c}, cluster.NewDependents[cdiv1.DataImportCron]()
	return c.AddByNamespace("dataimportcron", c.Gate.Guard(r.reconcile, neededCRDs...),
		c.Gate.Changed.Source(crons.EnqueueAll),
		c.Cache.Source(cluster.Crons, crons.Index, pass.EnqueueSelf, enqueueRivals(crons)),
		c.Cache.Source(cluster.DataSources, crons.EnqueueOn(cluster.DataSource)),
		c.Cache.Sources([]cache.Scope{cluster.DataVolumes, cluster.Claims}, crons.EnqueueOn(cluster.Volume), enqueueLabelledCron))
}

// enqueueRivals wakes the other crons that want the same DataSource as one that has changed.
func enqueueRivals(crons *cluster.Dependents) cache.Handler {
	return func(change cache.Change, queue cache.Queue) {
		for _, state := range change.States() {
			cron := state.Unstructured()
			source, _, _ := unstructured.NestedString(cron.Object, "spec", "managedDataSource")
			for _, rival := range crons.Of(cluster.DataSource, beside(cron, source)) {
				if rival != change.Key {
					queue.Add(ctrl.Request{NamespacedName: rival})
				}
			}
		}
	}
}

// enqueueLabelledCron wakes the cron that a volume is or was labelled for.
func enqueueLabelledCron(change cache.Change, queue cache.Queue) {
	for _, state := range change.States() {
		volume := state.Metadata()
		if name := imagelabel.Cron(volume); name != "" {
			queue.Add(ctrl.Request{NamespacedName: beside(volume, name)})
		}
	}
}

// beside returns the key of the named object in obj's namespace.
func beside(obj metav1.Object, name string) client.ObjectKey {
	return client.ObjectKey{Namespace: obj.GetNamespace(), Name: name}
}
