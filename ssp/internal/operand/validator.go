package operand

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
	"keelson.dev/ssp/internal/health"
)

// +kubebuilder:rbac:groups="",resources=serviceaccounts,resourceNames=template-validator,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=virt-template-validator-self-issued,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups="",resources=services,resourceNames=virt-template-validator,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=apps,resources=deployments,resourceNames=virt-template-validator,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,resourceNames=virt-template-validator,verbs=get;list;watch;create;patch;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterrolebindings,resourceNames=template-validator,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=virt-template-validator,verbs=get;list;watch;create;patch;delete

// The operator can grant only what it holds itself.
// +kubebuilder:rbac:groups=kubevirt.io,resources=virtualmachines,verbs=list
// +kubebuilder:rbac:groups=template.openshift.io,resources=templates,verbs=get

// validator runs the webhook that checks virtual machines against their template's rules.
var validator = Operand{
	Owns:   []*Kind{ClusterRole},
	Needs:  []*Kind{VirtualMachine},
	app:    app{name: "template-validator", component: "templating"},
	named:  func(s Settings) []Ref { return validatorIn(s.Namespace).inOrder() },
	decide: planValidator,
}

const (
	validatorName    = "virt-template-validator"
	validatorAccount = "template-validator"
)

var (
	validatorRoleRef = ClusterRole.Ref("", "template:view")
	validatorPods    = map[string]string{"kubevirt.io": validatorName}
)

type validatorRefs struct {
	account, binding, secret, service, deployment, budget, webhooks Ref
}

func validatorIn(namespace string) validatorRefs {
	return validatorRefs{
		account:    ServiceAccount.Ref(namespace, validatorAccount),
		binding:    ClusterRoleBinding.Ref("", validatorAccount),
		secret:     Secret.Ref(namespace, validatorName+"-self-issued"),
		service:    Service.Ref(namespace, validatorName),
		deployment: Deployment.Ref(namespace, validatorName),
		budget:     DisruptionBudget.Ref(namespace, validatorName),
		webhooks:   Webhooks.Ref("", validatorName),
	}
}

// inOrder ends with the webhooks, so that they go first: they fail closed, and must never outlive their server.
func (v validatorRefs) inOrder() []Ref {
	return []Ref{v.account, v.binding, v.secret, v.service, v.deployment, v.budget, v.webhooks}
}

func planValidator(in Input, observed Observed) Plan {
	replicas := validatorReplicas(in)
	switch {
	case replicas == 0:
		return Plan{Off: "spec.templateValidator.replicas is 0"}
	case in.ValidatorImage == "":
		return Plan{Off: "the operator has no --validator-image"}
	}

	v := validatorIn(in.Namespace)
	plan := Plan{Wants: v.wantAccess(observed)}
	plan.addCertificate(v, in, observed)
	plan.Wants = append(plan.Wants, v.wantService(), v.wantDeployment(in, observed))
	if replicas > 1 { // A budget for a lone pod would block every drain of its node.
		plan.Wants = append(plan.Wants, v.wantBudget())
	}
	plan.addWebhooks(v, in, observed)
	return plan
}

func validatorReplicas(in Input) int32 {
	if spec := in.SSP.Spec.TemplateValidator; spec != nil && spec.Replicas != nil {
		return *spec.Replicas
	}
	return 1
}

func (v validatorRefs) wantAccess(observed Observed) []Want {
	role := &rbacv1.ClusterRole{ObjectMeta: validatorRoleRef.meta(), Rules: []rbacv1.PolicyRule{
		allow(Template, []string{"get"}), allow(VirtualMachine, []string{"list"}),
		{APIGroups: []string{"authentication.k8s.io"}, Resources: []string{"tokenreviews"}, Verbs: []string{"create"}},
		{APIGroups: []string{"authorization.k8s.io"}, Resources: []string{"subjectaccessreviews"}, Verbs: []string{"create"}},
	}}
	binding := &rbacv1.ClusterRoleBinding{
		ObjectMeta: v.binding.meta(),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: ClusterRole.Name, Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: ServiceAccount.Name, Namespace: v.account.Namespace, Name: v.account.Name}},
	}
	wantBinding := Want{Kind: ClusterRoleBinding, Intent: apply.Intent{Object: binding, Whole: []string{"subjects"}}}
	if live, exists := observed[v.binding].(*rbacv1.ClusterRoleBinding); exists && observed.isOurs(v.binding) && live.RoleRef != binding.RoleRef {
		wantBinding.Replaces = []client.Object{live} // A roleRef is immutable.
	}
	return []Want{
		{Kind: ServiceAccount, Intent: apply.Intent{Object: &corev1.ServiceAccount{ObjectMeta: v.account.meta()}}},
		{Kind: ClusterRole, Intent: apply.Intent{Object: role, Whole: []string{"rules", "aggregationRule"}}},
		wantBinding,
	}
}

func (p *Plan) addCertificate(v validatorRefs, in Input, observed Observed) {
	policy := certs.Policy{Hosts: []string{v.service.Name + "." + v.service.Namespace + ".svc"}, Lifetime: in.CertLifetime}
	data, due, err := policy.Rotate(v.storedSecret(observed).Data, in.Now)
	if err != nil {
		p.Spared, p.Recheck = append(p.Spared, v.secret), time.Second
		p.Findings = append(p.Findings, health.Findingf(health.RequestFailed, "%s: %v", v.secret, err))
		return
	}
	p.Recheck = max(due.Sub(in.Now), time.Millisecond)
	secret := &corev1.Secret{ObjectMeta: v.secret.meta(), Data: data}
	p.Wants = append(p.Wants, Want{Kind: Secret, Intent: apply.Intent{Object: secret, IfVersion: observed.version(v.secret)}})
}

// storedSecret returns an empty one if there is none.
func (v validatorRefs) storedSecret(observed Observed) *corev1.Secret {
	if secret, exists := observed[v.secret].(*corev1.Secret); exists {
		return secret
	}
	return &corev1.Secret{}
}

func (v validatorRefs) wantService() Want {
	service := &corev1.Service{ObjectMeta: v.service.meta(), Spec: corev1.ServiceSpec{
		Selector: validatorPods,
		Ports:    []corev1.ServicePort{{Name: "webhook", Port: 443, TargetPort: intstr.FromInt32(validatorPort)}},
	}}
	return Want{Kind: Service, Intent: apply.Intent{Object: service, Whole: []string{"spec.selector"}}}
}

func (v validatorRefs) wantBudget() Want {
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: v.budget.meta(), Spec: policyv1.PodDisruptionBudgetSpec{
		Selector:                   &metav1.LabelSelector{MatchLabels: validatorPods},
		MinAvailable:               new(intstr.FromInt32(1)),
		UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
	}}
	return Want{Kind: DisruptionBudget, Intent: apply.Intent{Object: budget, Whole: []string{"spec"}}}
}
