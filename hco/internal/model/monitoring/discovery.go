package monitoring

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
)

// The operator can grant only what it holds itself.
// +kubebuilder:rbac:groups="",resources=endpoints;pods;services,verbs=get;list;watch,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=discovery.k8s.io,resources=endpointslices,verbs=get;list;watch,namespace=kubevirt-hyperconverged

// discoveryRole lets a Prometheus find the pods. kube-prometheus goes by EndpointSlices, and OpenShift by Endpoints.
func discoveryRole(settings.Input) apply.Intent {
	read := []string{"get", "list", "watch"}
	return apply.Intent{Whole: []string{"rules"}, Object: &rbacv1.Role{Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{corev1.GroupName}, Resources: []string{"endpoints", "pods", "services"}, Verbs: read},
		{APIGroups: []string{discoveryv1.GroupName}, Resources: []string{"endpointslices"}, Verbs: read},
	}}}
}

// discoveryBinding names only one Prometheus, since on OpenShift any user may create the namespace of the other.
func discoveryBinding(_ settings.Input, seen component.Surroundings) (apply.Intent, time.Duration, error) {
	prometheus := rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: "monitoring", Name: "prometheus-k8s"}
	if seen.OnOpenShift {
		prometheus.Namespace = "openshift-monitoring"
	}
	return apply.Intent{Whole: []string{"subjects"}, Object: &rbacv1.RoleBinding{
		RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kube.Role.Kind, Name: Name},
		Subjects: []rbacv1.Subject{prometheus},
	}}, 0, nil
}
