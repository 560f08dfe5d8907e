// Package cluster is what the stub's controllers share of the API server: one writer, and the watches.
package cluster

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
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

// What the stub watches. Claims and StorageClasses are not ours, so they are never kept.
var (
	Resources   = cache.Scope{Kind: kinds.CDI, Keep: cache.Whole}
	DataVolumes = cache.Scope{Kind: kinds.DataVolume, Optional: true, Keep: cache.Whole}
	DataSources = cache.Scope{Kind: kinds.DataSource, Optional: true, Keep: cache.Whole}
	Crons       = cache.Scope{Kind: kinds.Cron, Optional: true, Keep: cache.Whole}
	Configs     = cache.Scope{Kind: kinds.CDIConfig, Optional: true, Keep: cache.Whole}
	Profiles    = cache.Scope{Kind: kinds.StorageProfile, Optional: true, Keep: cache.Whole}

	Claims         = cache.Scope{Kind: kinds.Claim, Keep: cache.Nothing}
	StorageClasses = cache.Scope{Kind: kinds.StorageClass, Keep: cache.Nothing}
)

// Cluster is the controllers' access to the API server.
type Cluster struct {
	manager.Environment
	// Live is what the controllers decide on, because they create and delete volumes.
	Live client.Reader
	// Writer is shared by the controllers, so that each name has one budget.
	Writer *pass.Writer
	Gate   *gate.Gate
}

// New watches nothing yet.
func New(env manager.Environment) (*Cluster, error) {
	writer, err := env.NewWriter(pass.Options{
		Name: "cdi", Owner: ownership.Owner{Operator: Operator, FieldManager: Controller}, Events: env.Manager.GetEventRecorder(Controller),
	})
	return &Cluster{Environment: env, Live: env.Cache.Live(), Writer: writer, Gate: &gate.Gate{}}, err
}
