package harness

import (
	"github.com/stretchr/testify/assert"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"keelson.dev/shared/kube"
)

// StandIn is another project's kind. Its CRD accepts anything, and the test plays its operator.
type StandIn struct {
	schema.GroupVersionKind
	Scope apiextensionsv1.ResourceScope
}

func standIn(group, kind string, scope apiextensionsv1.ResourceScope) StandIn {
	return StandIn{schema.GroupVersionKind{Group: group, Version: "v1", Kind: kind}, scope}
}

func (s StandIn) inVersion(version string) StandIn {
	s.Version = version
	return s
}

// The stand-ins.
var (
	KubeVirt                         = standIn("kubevirt.io", "KubeVirt", apiextensionsv1.NamespaceScoped)
	VirtualMachine                   = standIn("kubevirt.io", "VirtualMachine", apiextensionsv1.NamespaceScoped)
	VirtualMachineInstance           = standIn("kubevirt.io", "VirtualMachineInstance", apiextensionsv1.NamespaceScoped)
	VirtualMachineInstanceReplicaSet = standIn("kubevirt.io", "VirtualMachineInstanceReplicaSet", apiextensionsv1.NamespaceScoped)
	Certificate                      = standIn("cert-manager.io", "Certificate", apiextensionsv1.NamespaceScoped)
	OpenShiftNetwork                 = standIn("operator.openshift.io", "Network", apiextensionsv1.ClusterScoped)
	ServiceMonitor                   = standIn("monitoring.coreos.com", "ServiceMonitor", apiextensionsv1.NamespaceScoped)
	PrometheusRule                   = standIn("monitoring.coreos.com", "PrometheusRule", apiextensionsv1.NamespaceScoped)
	NetworkAddonsConfig              = standIn("networkaddonsoperator.network.kubevirt.io", "NetworkAddonsConfig", apiextensionsv1.ClusterScoped)
	MigController                    = standIn("migrations.kubevirt.io", "MigController", apiextensionsv1.NamespaceScoped).inVersion("v1alpha1")
	AAQ                              = standIn("aaq.kubevirt.io", "AAQ", apiextensionsv1.ClusterScoped).inVersion("v1alpha1")
	FileRestoreOperator              = standIn("filerestore.kubevirt.io", "FileRestoreOperator", apiextensionsv1.NamespaceScoped).inVersion("v1alpha1")
	OpenShiftAPIServer               = standIn("config.openshift.io", "APIServer", apiextensionsv1.ClusterScoped)
	OpenShiftDNS                     = standIn("config.openshift.io", "DNS", apiextensionsv1.ClusterScoped)
	OpenShiftClusterVersion          = standIn("config.openshift.io", "ClusterVersion", apiextensionsv1.ClusterScoped)
	Template                         = standIn("template.openshift.io", "Template", apiextensionsv1.NamespaceScoped)
)

// Object returns an empty object of the kind.
func (s StandIn) Object(namespace, name string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(s.GroupVersionKind)
	obj.SetNamespace(namespace)
	obj.SetName(name)
	return obj
}

// CRD returns the kind's definition.
func (s StandIn) CRD() *apiextensionsv1.CustomResourceDefinition {
	plural := kube.KindOf(s.GroupVersionKind).Plural
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + s.Group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: s.Group, Scope: s.Scope,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: s.Kind, Plural: plural},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: s.Version, Served: true, Storage: true,
				Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
				Schema: &apiextensionsv1.CustomResourceValidation{
					OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
				},
			}},
		},
	}
}

// Serve installs the kinds, and waits until they can be used.
func (c *Cluster) Serve(kinds ...StandIn) {
	c.t.Helper()
	for _, kind := range kinds {
		c.Create(kind.CRD())
	}
	for _, kind := range kinds {
		WaitFor(c, kind.CRD(), func(t *assert.CollectT, crd *apiextensionsv1.CustomResourceDefinition) {
			assert.True(t, apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established))
		})
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		c.Eventually(func(t *assert.CollectT) { assert.NoError(t, c.Client.List(c.ctx, list)) })
	}
}

// Withdraw removes the kinds, and waits until they are gone.
func (c *Cluster) Withdraw(kinds ...StandIn) {
	c.t.Helper()
	for _, kind := range kinds {
		c.Delete(kind.CRD())
		c.WaitGone(kind.CRD())
	}
}
