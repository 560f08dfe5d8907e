// Package references finds the objects that a spec names, and that somebody else must make.
package references

import (
	"cmp"
	"strings"

	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
)

// The kinds that only a reference names.
var (
	StorageClass  = kube.NewKind(storagev1.SchemeGroupVersion, "StorageClass")
	RuntimeClass  = kube.NewKind(nodev1.SchemeGroupVersion, "RuntimeClass")
	PriorityClass = kube.NewKind(schedulingv1.SchemeGroupVersion, "PriorityClass")
	Network       = networkaddons.NetworkKind
)

// Reference is one named object.
type Reference struct {
	Kind kube.Kind
	client.ObjectKey
}

// To returns a reference, or none if the name is empty.
func To(kind kube.Kind, namespace, name string) []Reference {
	if name == "" {
		return nil
	}
	return []Reference{{kind, client.ObjectKey{Namespace: namespace, Name: name}}}
}

func (r Reference) String() string {
	return kube.Name(r.Kind.Kind, &metav1.ObjectMeta{Namespace: r.Namespace, Name: r.Name})
}

// ToNetwork reads a name as Multus does: it may begin with a namespace and a slash.
func ToNetwork(defaultNamespace, name string) []Reference {
	if namespace, rest, qualified := strings.Cut(name, "/"); qualified {
		return To(Network, namespace, rest)
	}
	return To(Network, defaultNamespace, name)
}

// OfCron returns what the imports of a cron in the namespace need.
func OfCron(namespace string, cron cdiv1.DataImportCronSpec) (all []Reference) {
	volume := cron.Template.Spec
	source := api.OrZero(volume.Source)
	all = append(all, credentials(namespace, api.OrZero(source.Registry))...)
	all = append(all, toVolume(kube.Claim, namespace, source.PVC)...)
	all = append(all, To(StorageClass, "", api.OrZero(StorageClassOf(volume)))...)
	all = append(all, To(PriorityClass, "", volume.PriorityClassName)...)
	return append(all, To(kube.ServiceAccount, namespace, volume.ServiceAccountName)...)
}

// OfPoller returns what the real CDI needs to look for new versions of a cron's image. Unless the node pulls, it does
// that with a CronJob in its own namespace, which names the same Secret and ConfigMap as the imports do.
func OfPoller(cdiNamespace string, cron cdiv1.DataImportCronSpec) []Reference {
	registry := api.OrZero(api.OrZero(cron.Template.Spec.Source).Registry)
	if cron.Schedule == "" || registry.URL == "" || registry.PullMethod == "node" {
		return nil
	}
	return credentials(cdiNamespace, registry)
}

// OfDataSource returns the volume that holds the image of a DataSource in the namespace.
func OfDataSource(namespace string, source cdiv1.DataSourceSource) []Reference {
	return append(toVolume(kube.Claim, namespace, source.PVC), toVolume(kube.VolumeSnapshot, namespace, source.Snapshot)...)
}

// StorageClassOf returns nil for a volume that relies on the default class.
func StorageClassOf(volume cdiv1.DataVolumeSpec) *string {
	return cmp.Or(api.OrZero(volume.Storage).StorageClassName, api.OrZero(volume.PVC).StorageClassName)
}

func credentials(namespace string, registry cdiv1.RegistrySource) []Reference {
	return append(To(kube.Secret, namespace, registry.SecretRef), To(kube.ConfigMap, namespace, registry.CertConfigMap)...)
}

func toVolume(kind kube.Kind, defaultNamespace string, volume *cdiv1.Reference) []Reference {
	named := api.OrZero(volume)
	return To(kind, cmp.Or(named.Namespace, defaultNamespace), named.Name)
}
