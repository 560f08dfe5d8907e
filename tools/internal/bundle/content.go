package bundle

import (
	"fmt"
	"slices"
	"strings"

	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"keelson.dev/tools/internal/manifest"
	"keelson.dev/tools/internal/release"
)

const (
	// certificateVolume holds the user's certificate. OLM mounts its own at the same path.
	certificateVolume = "tls"

	webhookServiceSuffix = "-webhook"
	webhookServicePort   = 443
	webhookPodPort       = 9443
)

// content is a manifest in the terms of OLM.
type content struct {
	crds     map[string]*apiextensionsv1.CustomResourceDefinition
	strategy olm.StrategyDetailsDeployment
	webhooks []olm.WebhookDescription
	// services are those that OLM does not make itself.
	services []*corev1.Service
	// userRoles are for an administrator to bind, so they are no permissions of an operator.
	userRoles []*rbacv1.ClusterRole
}

// sortOut fails on an object that it has no place for, so that a bundle never silently lacks one.
func sortOut(objects manifest.Manifest, operators []release.Operator) (*content, error) {
	c := &content{crds: map[string]*apiextensionsv1.CustomResourceDefinition{}}
	isOperator := func(name string) bool {
		return slices.ContainsFunc(operators, func(op release.Operator) bool { return op.Name() == name })
	}
	for _, obj := range objects {
		var err error
		// What is named after an operator belongs to its Deployment and its ServiceAccount.
		switch kind, own := obj.GetKind(), isOperator(obj.GetName()); {
		case kind == "CustomResourceDefinition":
			err = add(obj, c.addCRD)
		case own && kind == "Deployment":
			err = add(obj, c.addDeployment)
		case own && kind == "ClusterRole":
			err = add(obj, c.addClusterRole)
		case kind == "ClusterRole":
			err = add(obj, c.addUserRole)
		case own && kind == "Role":
			err = add(obj, c.addRole)
		case own && kind == "ValidatingWebhookConfiguration":
			err = add(obj, c.addWebhooks)
		case kind == "Service" && isOperator(strings.TrimSuffix(obj.GetName(), webhookServiceSuffix)) && !own:
			err = add(obj, c.addService)
		case own && (kind == "ServiceAccount" || kind == "RoleBinding" || kind == "ClusterRoleBinding"):
			// OLM makes these itself.
		default:
			err = fmt.Errorf("the bundle has no place for %s %s", kind, obj.GetName())
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

func add[T any](obj *unstructured.Unstructured, to func(*T)) error {
	typed, err := manifest.Decode[T](obj)
	if err == nil {
		to(typed)
	}
	return err
}

func (c *content) addCRD(crd *apiextensionsv1.CustomResourceDefinition) { c.crds[crd.Name] = crd }

func (c *content) addDeployment(deployment *appsv1.Deployment) {
	pod := &deployment.Spec.Template.Spec
	pod.Volumes = slices.DeleteFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == certificateVolume })
	for i := range pod.Containers {
		mounts := &pod.Containers[i].VolumeMounts
		*mounts = slices.DeleteFunc(*mounts, func(m corev1.VolumeMount) bool { return m.Name == certificateVolume })
	}
	c.strategy.DeploymentSpecs = append(c.strategy.DeploymentSpecs,
		olm.StrategyDeploymentSpec{Name: deployment.Name, Label: deployment.Labels, Spec: deployment.Spec})
}

// addService keeps what serves conversion. The Service that OLM makes for webhooks drops an unready pod, and so
// would take a version of the API away just when the stack is failing.
func (c *content) addService(service *corev1.Service) {
	service.Namespace = ""
	service.Spec.Ports = slices.DeleteFunc(service.Spec.Ports, func(p corev1.ServicePort) bool { return p.Port == webhookServicePort })
	if len(service.Spec.Ports) > 0 {
		c.services = append(c.services, service)
	}
}

func (c *content) addClusterRole(role *rbacv1.ClusterRole) {
	c.strategy.ClusterPermissions = append(c.strategy.ClusterPermissions,
		olm.StrategyDeploymentPermissions{ServiceAccountName: role.Name, Rules: role.Rules})
}

func (c *content) addUserRole(role *rbacv1.ClusterRole) { c.userRoles = append(c.userRoles, role) }

func (c *content) addRole(role *rbacv1.Role) {
	c.strategy.Permissions = append(c.strategy.Permissions,
		olm.StrategyDeploymentPermissions{ServiceAccountName: role.Name, Rules: role.Rules})
}

// addWebhooks leaves out the match conditions, which OLM cannot express. They only spare calls that
// the webhooks would admit.
func (c *content) addWebhooks(configuration *admissionregistrationv1.ValidatingWebhookConfiguration) {
	for _, hook := range configuration.Webhooks {
		c.webhooks = append(c.webhooks, olm.WebhookDescription{
			Type:                    olm.ValidatingAdmissionWebhook,
			GenerateName:            hook.Name,
			DeploymentName:          configuration.Name,
			ContainerPort:           webhookServicePort,
			TargetPort:              new(intstr.FromInt32(webhookPodPort)),
			WebhookPath:             hook.ClientConfig.Service.Path,
			Rules:                   hook.Rules,
			ObjectSelector:          hook.ObjectSelector,
			MatchPolicy:             hook.MatchPolicy,
			FailurePolicy:           hook.FailurePolicy,
			SideEffects:             hook.SideEffects,
			TimeoutSeconds:          hook.TimeoutSeconds,
			AdmissionReviewVersions: hook.AdmissionReviewVersions,
		})
	}
}
