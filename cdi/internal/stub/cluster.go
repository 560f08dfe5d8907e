// Package stub holds what the installer and the controllers share: their view of the cluster, and the
// gate through which the installer starts and stops the controllers.
package stub

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/doorbell"
	"keelson.dev/shared/ownership"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=create,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=cdi-operator,verbs=get;update,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

const (
	// Operator is the program's name.
	Operator = "cdi-operator"
	// Controller is the controllers' field manager and managed-by label, as in a full CDI.
	Controller = "cdi-controller"
)

// ControllerOwner is the writer of all that the controllers make.
var ControllerOwner = ownership.Owner{Operator: Operator, FieldManager: Controller}

// Cluster is the controllers' access to the API server.
//
// Passes decide on live reads, because they create and delete volumes. The caches serve to find out
// whom an event concerns.
type Cluster struct {
	// Live reads from the API server, and writes as Controller.
	Live client.Client
	// Cache holds the stub's kinds while they are served.
	Cache *crdwatch.Set
	Gate  *Gate

	DataVolumes, DataSources, Crons, Configs, Profiles *crdwatch.Kind
	// Claims and StorageClasses are not ours, so they are watched but never cached.
	Claims, StorageClasses doorbell.Bell
}

// NewCluster starts following the stub's kinds once the manager runs.
func NewCluster(mgr ctrl.Manager) (*Cluster, error) {
	c := &Cluster{
		Live:  client.WithFieldOwner(mgr.GetClient(), Controller),
		Cache: crdwatch.NewSet(mgr),
		Gate:  &Gate{},
	}
	follow := func(crd string, obj client.Object) (*crdwatch.Kind, error) {
		indexes := map[string]client.IndexerFunc{dependencyIndex: indexDependencies}
		return c.Cache.Add(crdwatch.Options{CRD: crd, Object: obj, Indexes: indexes})
	}

	var errs [7]error
	c.DataVolumes, errs[0] = follow(cdiv1.DataVolumeCRDName, &cdiv1.DataVolume{})
	c.DataSources, errs[1] = follow(cdiv1.DataSourceCRDName, &cdiv1.DataSource{})
	c.Crons, errs[2] = follow(cdiv1.DataImportCronCRDName, &cdiv1.DataImportCron{})
	c.Claims, errs[3] = doorbell.New(mgr, corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims"), "")
	c.StorageClasses, errs[4] = doorbell.New(mgr, storagev1.SchemeGroupVersion.WithResource("storageclasses"), "")
	c.Configs, errs[5] = c.Cache.Add(crdwatch.Options{CRD: cdiv1.CDIConfigCRDName, Object: &cdiv1.CDIConfig{}})
	c.Profiles, errs[6] = c.Cache.Add(crdwatch.Options{CRD: cdiv1.StorageProfileCRDName, Object: &cdiv1.StorageProfile{}})
	return c, errors.Join(errs[:]...)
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
