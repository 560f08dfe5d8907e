package catalog

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/apply"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingadmissionpolicies;validatingadmissionpolicybindings,resourceNames=kubevirt-vm-deletion-protection,verbs=get;list;watch;create;patch;delete

// deleteProtection refuses the deletion of a virtual machine that is labelled as protected. The API server
// enforces that by itself, so there is nothing to wait for: its type check may never finish.
var deleteProtection = operand.Operand{
	Name:          "delete protection",
	Needs:         []*operand.Kind{operand.VirtualMachine},
	GuardsData:    true,
	DeleteInOrder: true,
	App:           operand.App{Name: "vm-delete-protection", Component: "vmDeleteProtection"},
	Named:         func(operand.Settings) []operand.Ref { return []operand.Ref{protectionPolicyRef, protectionBindingRef} },
	Decide:        planDeleteProtection,
}

const protectionLabel = "kubevirt.io/vm-delete-protection"

var (
	protectionPolicyRef  = operand.Policy.Ref("", "kubevirt-vm-deletion-protection")
	protectionBindingRef = operand.PolicyBinding.Ref("", protectionPolicyRef.Name)
)

func planDeleteProtection(operand.Input, operand.Observed) operand.Plan {
	policy := &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: protectionPolicyRef.Meta(), Spec: admissionv1.ValidatingAdmissionPolicySpec{
		FailurePolicy: new(admissionv1.Fail),
		MatchConstraints: &admissionv1.MatchResources{
			ResourceRules:     []admissionv1.NamedRuleWithOperations{{RuleWithOperations: requestsFor(operand.VirtualMachine, admissionv1.Delete)}},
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
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: protectionBindingRef.Meta(), Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName:        policy.Name,
		ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}}
	return operand.Plan{Wants: []operand.Want{
		{Kind: operand.Policy, Intent: apply.Intent{Object: policy, Whole: []string{
			// Not the namespace selector, to which some clouds add terms of their own.
			"spec.matchConstraints.resourceRules", "spec.matchConstraints.excludeResourceRules", "spec.matchConstraints.objectSelector",
			"spec.matchConditions", "spec.validations", "spec.paramKind",
		}}},
		{Kind: operand.PolicyBinding, Intent: apply.Intent{Object: binding, Whole: []string{"spec"}}},
	}}
}

func requestsFor(kind *operand.Kind, operations ...admissionv1.OperationType) admissionv1.RuleWithOperations {
	return admissionv1.RuleWithOperations{Operations: operations, Rule: admissionv1.Rule{
		APIGroups: []string{kind.Group}, APIVersions: []string{kind.Version}, Resources: []string{kind.Plural},
		Scope: new(admissionv1.AllScopes),
	}}
}
