package operand

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/apply"
)

// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingadmissionpolicies;validatingadmissionpolicybindings,resourceNames=kubevirt-vm-deletion-protection,verbs=get;list;watch;create;patch;delete

// deleteProtection refuses the deletion of a virtual machine that is labelled as protected. The API server
// enforces that by itself, so there is nothing to wait for: its type check may never finish.
var deleteProtection = Operand{
	Needs:      []*Kind{VirtualMachine},
	GuardsData: true,
	app:        app{name: "vm-delete-protection", component: "vmDeleteProtection"},
	named:      func(Settings) []Ref { return []Ref{protectionPolicyRef, protectionBindingRef} },
	decide:     planDeleteProtection,
}

const protectionLabel = "kubevirt.io/vm-delete-protection"

var (
	protectionPolicyRef  = Policy.Ref("", "kubevirt-vm-deletion-protection")
	protectionBindingRef = PolicyBinding.Ref("", protectionPolicyRef.Name)
)

func planDeleteProtection(Input, Observed) Plan {
	policy := &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: protectionPolicyRef.meta(), Spec: admissionv1.ValidatingAdmissionPolicySpec{
		FailurePolicy: new(admissionv1.Fail),
		MatchConstraints: &admissionv1.MatchResources{
			ResourceRules:     []admissionv1.NamedRuleWithOperations{{RuleWithOperations: requestsFor(VirtualMachine, admissionv1.Delete)}},
			MatchPolicy:       new(admissionv1.Equivalent),
			NamespaceSelector: &metav1.LabelSelector{},
			ObjectSelector:    &metav1.LabelSelector{},
		},
		Validations: []admissionv1.Validation{{
			Expression: `!(oldObject.metadata.?labels[?'` + protectionLabel + `'].orValue('') in ['true', 'True'])`,
			Message:    "this VirtualMachine is protected: to delete it, first remove its label " + protectionLabel,
			Reason:     new(metav1.StatusReasonForbidden),
		}},
	}}
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: protectionBindingRef.meta(), Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName:        policy.Name,
		ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}}
	return Plan{Wants: []Want{
		{Kind: Policy, Intent: apply.Intent{Object: policy, Whole: []string{
			// Not the namespace selector, to which some clouds add terms of their own.
			"spec.matchConstraints.resourceRules", "spec.matchConstraints.excludeResourceRules", "spec.matchConstraints.objectSelector",
			"spec.matchConditions", "spec.validations", "spec.paramKind",
		}}},
		{Kind: PolicyBinding, Intent: apply.Intent{Object: binding, Whole: []string{"spec"}}},
	}}
}

func requestsFor(kind *Kind, operations ...admissionv1.OperationType) admissionv1.RuleWithOperations {
	return admissionv1.RuleWithOperations{Operations: operations, Rule: admissionv1.Rule{
		APIGroups: []string{kind.Version.Group}, APIVersions: []string{kind.Version.Version}, Resources: []string{kind.Plural},
		Scope: new(admissionv1.AllScopes),
	}}
}
