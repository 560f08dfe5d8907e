package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "cdi.kubevirt.io", Version: "v1beta1"}

// AddToScheme registers this API's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&CDI{}, &CDIList{},
		&CDIConfig{}, &CDIConfigList{},
		&StorageProfile{}, &StorageProfileList{},
		&DataVolume{}, &DataVolumeList{},
		&DataSource{}, &DataSourceList{},
		&DataImportCron{}, &DataImportCronList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
