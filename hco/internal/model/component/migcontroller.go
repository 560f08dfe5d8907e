package component

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

// +kubebuilder:rbac:groups=migrations.kubevirt.io,resources=migcontrollers,verbs=get;list;watch;create;patch;delete

// migController moves the disks of virtual machines between storage classes.
var migController = Component{
	GroupVersionKind: schema.GroupVersionKind{Group: "migrations.kubevirt.io", Version: "v1alpha1", Kind: "MigController"},
	CRD:              "migcontrollers.migrations.kubevirt.io",
	Name:             "migcontroller-kubevirt-hyperconverged",
	Namespaced:       true,
	Role:             "migration",
	Peer:             &Peer{},
	OmitIfAbsent:     true,
	VersionField:     "observedVersion",
	VersionEnv:       "MIG_CONTROLLER_VERSION",
	OverrideField:    "migController",
	TLSField:         usualTLSField,
	Spec:             renderMigController,
}

type migControllerSpec struct {
	ImagePullPolicy    corev1.PullPolicy       `json:"imagePullPolicy"`
	Infra              api.NodePlacement       `json:"infra,omitzero"`
	TLSSecurityProfile *api.TLSSecurityProfile `json:"tlsSecurityProfile"`
}

func renderMigController(in settings.Input) (any, field.ErrorList) {
	return &migControllerSpec{
		ImagePullPolicy:    corev1.PullIfNotPresent,
		Infra:              api.OrZero(in.Spec.Infra.NodePlacement),
		TLSSecurityProfile: settings.TLSProfile(in.Spec),
	}, slices.Concat(settings.CheckTLS(in.Spec), settings.CheckInfra(in.Spec))
}
