package catalog

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/metrics"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups="",resources=serviceaccounts,resourceNames=template-validator,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=virt-template-validator-self-issued,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups="",resources=services,resourceNames=virt-template-validator,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=apps,resources=deployments,resourceNames=virt-template-validator,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,resourceNames=virt-template-validator,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=roles;rolebindings,resourceNames=virt-template-validator,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,resourceNames="template:view",verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterrolebindings,resourceNames=template-validator,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=virt-template-validator,verbs=get;list;watch;create;patch;delete

// The operator can grant only what it holds itself.
// +kubebuilder:rbac:groups=kubevirt.io,resources=virtualmachines,verbs=list
// +kubebuilder:rbac:groups=template.openshift.io,resources=templates,verbs=get

// validator runs the webhook that checks virtual machines against their template's rules.
var validator = operand.Operand{
	Name:          "validator",
	DeleteInOrder: true,
	Needs:         []*operand.Kind{operand.VirtualMachine},
	App:           operand.App{Name: "template-validator", Component: "templating"},
	Named:         func(s operand.Settings) []operand.Ref { return validatorIn(s.Namespace).inOrder() },
	Follows:       followOwnPod,
	Reads:         readOwnPod,
	Decide:        planValidator,
}

const (
	validatorName    = "virt-template-validator"
	validatorAccount = "template-validator"
)

var (
	validatorRoleRef = operand.ClusterRole.Ref("", "template:view")
	validatorPods    = map[string]string{"kubevirt.io": validatorName}
)

type validatorRefs struct {
	account, binding, metricsRole, metricsBinding, secret, service, deployment, budget, webhooks operand.Ref
}

func validatorIn(namespace string) validatorRefs {
	return validatorRefs{
		account:        operand.ServiceAccount.Ref(namespace, validatorAccount),
		binding:        operand.ClusterRoleBinding.Ref("", validatorAccount),
		metricsRole:    operand.Role.Ref(namespace, validatorName),
		metricsBinding: operand.RoleBinding.Ref(namespace, validatorName),
		secret:         operand.Secret.Ref(namespace, validatorName+"-self-issued"),
		service:        operand.Service.Ref(namespace, validatorName),
		deployment:     operand.Deployment.Ref(namespace, validatorName),
		budget:         operand.DisruptionBudget.Ref(namespace, validatorName),
		webhooks:       operand.Webhooks.Ref("", validatorName),
	}
}

// inOrder ends with the webhooks, so that they go first: they fail closed, and must never outlive their server.
func (v validatorRefs) inOrder() []operand.Ref {
	return []operand.Ref{v.account, validatorRoleRef, v.binding, v.metricsRole, v.metricsBinding, v.secret, v.service, v.deployment, v.budget, v.webhooks}
}

func planValidator(in operand.Input, observed operand.Observed) operand.Plan {
	in.Settings = withOwnImage(in.Settings, observed)
	replicas := validatorReplicas(in)
	switch {
	case replicas == 0:
		return operand.Plan{Off: "spec.templateValidator.replicas is 0"}
	case in.ValidatorImage == "":
		return operand.Plan{Off: "the operator has no --validator-image"}
	}

	v := validatorIn(in.Namespace)
	plan := operand.Plan{Wants: append(v.wantAccess(observed), v.wantMetricsAccess(observed)...)}
	addCertificate(&plan, v, in, observed)
	plan.Wants = append(plan.Wants, v.wantService(), v.wantDeployment(in, observed))
	if replicas > 1 { // A budget for a lone pod would block every drain of its node.
		plan.Wants = append(plan.Wants, v.wantBudget())
	}
	addWebhooks(&plan, v, in, observed)
	return plan
}

func validatorReplicas(in operand.Input) int32 {
	if spec := in.SSP.Spec.TemplateValidator; spec != nil && spec.Replicas != nil {
		return *spec.Replicas
	}
	return 1
}

func (v validatorRefs) wantAccess(observed operand.Observed) []operand.Want {
	role := &rbacv1.ClusterRole{ObjectMeta: validatorRoleRef.Meta(), Rules: []rbacv1.PolicyRule{
		allow(operand.Template, []string{"get"}), allow(operand.VirtualMachine, []string{"list"}),
		{APIGroups: []string{"authentication.k8s.io"}, Resources: []string{"tokenreviews"}, Verbs: []string{"create"}},
		{APIGroups: []string{"authorization.k8s.io"}, Resources: []string{"subjectaccessreviews"}, Verbs: []string{"create"}},
	}}
	binding := &rbacv1.ClusterRoleBinding{
		ObjectMeta: v.binding.Meta(),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: operand.ClusterRole.Name(), Name: role.Name},
		Subjects:   v.subjects(),
	}
	wantBinding := operand.Want{Kind: operand.ClusterRoleBinding, Intent: apply.Intent{Object: binding, Whole: []string{"subjects"}}}
	if live, exists := observed[v.binding].(*rbacv1.ClusterRoleBinding); exists && observed.IsOurs(v.binding) && live.RoleRef != binding.RoleRef {
		wantBinding.Replaces = []client.Object{live} // A roleRef is immutable.
	}
	return []operand.Want{
		{Kind: operand.ServiceAccount, Intent: apply.Intent{Object: &corev1.ServiceAccount{ObjectMeta: v.account.Meta()}}},
		{Kind: operand.ClusterRole, Intent: apply.Intent{Object: role, Whole: []string{"rules", "aggregationRule"}}},
		wantBinding,
	}
}

// wantMetricsAccess lets the validator read the certificate and the token for its metrics.
func (v validatorRefs) wantMetricsAccess(observed operand.Observed) []operand.Want {
	read := allow(operand.Secret, []string{"get"})
	read.ResourceNames = []string{metrics.SecretName}
	role := &rbacv1.Role{ObjectMeta: v.metricsRole.Meta(), Rules: []rbacv1.PolicyRule{read}}
	return []operand.Want{
		{Kind: operand.Role, Intent: apply.Intent{Object: role, Whole: []string{"rules"}}},
		wantRoleBinding(v.metricsBinding, v.subjects(), observed),
	}
}

func (v validatorRefs) subjects() []rbacv1.Subject {
	return []rbacv1.Subject{{Kind: operand.ServiceAccount.Name(), Namespace: v.account.Namespace, Name: v.account.Name}}
}

func addCertificate(p *operand.Plan, v validatorRefs, in operand.Input, observed operand.Observed) {
	policy := certs.Policy{Hosts: []string{v.service.Name + "." + v.service.Namespace + ".svc"}, Lifetime: in.CertLifetime}
	data, due, err := policy.Rotate(v.storedSecret(observed).Data, in.Now)
	if err != nil {
		p.Spared, p.Recheck = append(p.Spared, v.secret), time.Second
		p.Findings = append(p.Findings, finding.New(finding.RequestFailed, "%s: %v", v.secret, err))
		return
	}
	p.Recheck = max(due.Sub(in.Now), time.Millisecond)
	secret := &corev1.Secret{ObjectMeta: v.secret.Meta(), Data: data}
	p.Wants = append(p.Wants, operand.Want{Kind: operand.Secret, Intent: apply.Intent{Object: secret, IfVersion: observed.Version(v.secret)}})
}

// storedSecret returns an empty one if there is none.
func (v validatorRefs) storedSecret(observed operand.Observed) *corev1.Secret {
	if secret, exists := observed[v.secret].(*corev1.Secret); exists {
		return secret
	}
	return &corev1.Secret{}
}

func (v validatorRefs) wantService() operand.Want {
	service := &corev1.Service{ObjectMeta: v.service.Meta(), Spec: corev1.ServiceSpec{
		Selector: validatorPods,
		Ports:    []corev1.ServicePort{{Name: "webhook", Port: 443, TargetPort: intstr.FromInt32(validatorPort)}},
	}}
	return operand.Want{Kind: operand.Service, Intent: apply.Intent{Object: service, Whole: []string{"spec.selector"}}}
}

func (v validatorRefs) wantBudget() operand.Want {
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: v.budget.Meta(), Spec: policyv1.PodDisruptionBudgetSpec{
		Selector:                   &metav1.LabelSelector{MatchLabels: validatorPods},
		MinAvailable:               new(intstr.FromInt32(1)),
		UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
	}}
	return operand.Want{Kind: operand.DisruptionBudget, Intent: apply.Intent{Object: budget, Whole: []string{"spec"}}}
}
