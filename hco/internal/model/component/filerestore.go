package component

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

// +kubebuilder:rbac:groups=filerestore.kubevirt.io,resources=filerestoreoperators,verbs=get;list;watch;create;patch;delete

// fileRestore copies single files from a backup into a running guest.
var fileRestore = Component{
	GroupVersionKind:  schema.GroupVersionKind{Group: "filerestore.kubevirt.io", Version: "v1alpha1", Kind: "FileRestoreOperator"},
	CRD:               "filerestoreoperators.filerestore.kubevirt.io",
	Name:              "filerestore-kubevirt-hyperconverged",
	Namespaced:        true,
	Role:              "vm-file-restore",
	Peer:              &Peer{},
	OmitIfAbsent:      true,
	ReportsGeneration: true,
	VersionField:      "observedVersion",
	VersionEnv:        "FILE_RESTORE_VERSION",
	OverrideField:     "fileRestore",
	TLSField:          usualTLSField,
	Spec:              renderFileRestore,
}

type fileRestoreSpec struct {
	ImagePullPolicy    corev1.PullPolicy       `json:"imagePullPolicy"`
	TLSSecurityProfile *api.TLSSecurityProfile `json:"tlsSecurityProfile"`
}

func renderFileRestore(in settings.Input) (any, field.ErrorList) {
	return &fileRestoreSpec{ImagePullPolicy: corev1.PullIfNotPresent, TLSSecurityProfile: settings.TLSProfile(in.Spec)}, settings.CheckTLS(in.Spec)
}
