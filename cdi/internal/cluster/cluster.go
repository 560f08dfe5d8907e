// Package cluster is what the stub's controllers share of the API server: one writer, and the watches.
package cluster

import (
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/timing"
	"keelson.dev/shared/watch"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=create,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=cdi-operator,verbs=get;update;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=cdi-operator,verbs=get
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=keelson-monitoring,verbs=get,namespace=kubevirt-hyperconverged

const (
	// Operator is the program's name.
	Operator = "cdi-operator"
	// Controller is the controllers' field manager and managed-by label, as in a full CDI.
	Controller = "cdi-controller"
)

// Cluster is the controllers' access to the API server.
//
// Passes decide on live reads, because they create and delete volumes. The caches serve to find out
// whom an event concerns.
type Cluster struct {
	Live client.Reader
	// Writer is shared by the controllers, so that each name has one budget.
	Writer *pass.Writer
	// Cache holds the stub's kinds while they are served. Those that tenants can create are unstructured.
	Cache *crdwatch.Set
	Gate  *gate.Gate

	DataVolumes, DataSources, Crons, Configs, Profiles *crdwatch.Kind
	// Claims and StorageClasses are not ours, so they are watched but never cached.
	Claims, StorageClasses watch.Uncached
}

// New starts following the stub's kinds once the manager runs.
func New(mgr ctrl.Manager, timings timing.Timings) (*Cluster, error) {
	c := &Cluster{Live: mgr.GetClient(), Cache: crdwatch.NewSet(mgr), Gate: &gate.Gate{}}
	follow := func(kind kube.Kind, index client.IndexerFunc) (*crdwatch.Kind, error) {
		return c.Cache.Add(crdwatch.Options{CRD: kind.CRDName(), Object: kind.Empty(), Indexes: map[string]client.IndexerFunc{dependencyIndex: index}})
	}

	var errs [8]error
	c.DataVolumes, errs[0] = follow(kinds.DataVolume, indexDependencies[cdiv1.DataVolume])
	c.DataSources, errs[1] = follow(kinds.DataSource, indexDependencies[cdiv1.DataSource])
	c.Crons, errs[2] = follow(kinds.Cron, indexDependencies[cdiv1.DataImportCron])
	c.Claims, errs[3] = watch.New(mgr, kinds.Claim.Resource(), "")
	c.StorageClasses, errs[4] = watch.New(mgr, kinds.StorageClass.Resource(), "")
	c.Configs, errs[5] = c.Cache.Add(crdwatch.Options{CRD: cdiv1.CDIConfigCRDName, Object: &cdiv1.CDIConfig{}})
	c.Profiles, errs[6] = c.Cache.Add(crdwatch.Options{CRD: cdiv1.StorageProfileCRDName, Object: &cdiv1.StorageProfile{}})
	c.Writer, errs[7] = pass.NewWriter(pass.Options{
		Name: "cdi", Live: mgr.GetClient(), Cache: c.Cache, Events: mgr.GetEventRecorder(Controller),
		Owner: ownership.Owner{Operator: Operator, FieldManager: Controller}, Timings: timings,
	})
	return c, errors.Join(errs[:]...)
}

// AsRead limits a deletion to the version that was read, since a label or a binding of that version was the reason.
func AsRead(obj metav1.Object) client.DeleteOption {
	return client.Preconditions{UID: new(obj.GetUID()), ResourceVersion: new(obj.GetResourceVersion())}
}

// Kinds returns the stub's kinds by the names of their CRDs.
func (c *Cluster) Kinds() map[string]*crdwatch.Kind {
	return map[string]*crdwatch.Kind{
		cdiv1.DataVolumeCRDName:     c.DataVolumes,
		cdiv1.DataSourceCRDName:     c.DataSources,
		cdiv1.DataImportCronCRDName: c.Crons,
		cdiv1.CDIConfigCRDName:      c.Configs,
		cdiv1.StorageProfileCRDName: c.Profiles,
	}
}
