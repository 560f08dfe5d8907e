package catalog

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/finding"
	"keelson.dev/ssp/internal/operand"
	"keelson.dev/ssp/internal/templates"
	server "keelson.dev/ssp/internal/validator"
)

// mountDelay is ample time for kubelets to bring a new Secret to the pods.
const mountDelay = 5 * time.Minute

// guardedVMs keep the hook that fails closed away from all that it need not see. Above all, nothing that a
// deletion takes reaches it: not the removal of a finalizer, nor of the label that protects the machine.
var guardedVMs = []admissionv1.MatchCondition{
	{Name: "not-being-deleted", Expression: `!has(object.metadata.deletionTimestamp)`},
	{Name: "not-skipped", Expression: `!object.metadata.?annotations[?'vm.kubevirt.io/skip-validations'].hasValue()`},
	{Name: "has-rules-or-a-template", Expression: `['vm.kubevirt.io/validations', 'vm.kubevirt.io/template'].exists(key,
  object.metadata.?annotations[?key].hasValue() || object.metadata.?labels[?key].hasValue())`},
	{Name: "machine-or-rules-change", Expression: `oldObject == null || object.?spec.?template != oldObject.?spec.?template ||
  ['` + strings.Join(server.Keys(), "', '") + `'].exists(key,
    object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key] ||
    object.metadata.?labels[?key] != oldObject.metadata.?labels[?key])`},
}

// addWebhooks registers the validator once a replica is ready. From then on the registration stays, or an
// outage would let bad machines in.
func addWebhooks(p *operand.Plan, v validatorRefs, in operand.Input, observed operand.Observed) {
	registered, _ := observed[v.webhooks].(*admissionv1.ValidatingWebhookConfiguration)
	deployment, _ := observed[v.deployment].(*appsv1.Deployment)
	secret := v.storedSecret(observed)
	bundle := secret.Data[certs.Bundle]

	switch {
	case slices.ContainsFunc([]operand.Ref{v.secret, v.service, v.deployment}, observed.IsForeign):
		return // Our hooks would call someone else's server, and fail.
	case registered == nil && (deployment == nil || deployment.Status.AvailableReplicas == 0):
		p.Findings = append(p.Findings, noReplica(v.deployment))
		return
	case len(bundle) == 0 && registered == nil:
		p.Findings = append(p.Findings, finding.New(finding.Waiting, "%s has no certificate yet", v.secret))
		return
	case len(bundle) == 0:
		p.Spared = append(p.Spared, v.webhooks)
		return
	}

	// After a lost Secret was made again, the pods serve the old certificate for a while.
	if left := secret.CreationTimestamp.Add(mountDelay).Sub(in.Now); left > 0 && registered != nil && len(registered.Webhooks) > 0 {
		trusted := registered.Webhooks[0].ClientConfig.CABundle
		if !bytes.Contains(trusted, bundle) {
			trusted = slices.Concat(trusted, bundle)
		}
		bundle, p.Recheck = trusted, min(p.Recheck, left)
	}
	p.Wants = append(p.Wants, operand.Want{Kind: operand.Webhooks, Intent: apply.Intent{
		Object: v.registration(bundle), RemovedAnnotations: []string{certs.InjectAnnotation},
	}})
}

func (v validatorRefs) registration(bundle []byte) *admissionv1.ValidatingWebhookConfiguration {
	hook := func(name, path string, onFailure admissionv1.FailurePolicyType, rule admissionv1.RuleWithOperations) admissionv1.ValidatingWebhook {
		return admissionv1.ValidatingWebhook{
			Name: name + ".ssp.kubevirt.io",
			ClientConfig: admissionv1.WebhookClientConfig{
				Service: &admissionv1.ServiceReference{Namespace: v.service.Namespace, Name: v.service.Name, Path: &path}, CABundle: bundle,
			},
			Rules:         []admissionv1.RuleWithOperations{rule},
			FailurePolicy: &onFailure, SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
		}
	}
	machines := hook("virtualmachine-admission", server.VirtualMachinePath, admissionv1.Fail,
		requestsFor(operand.VirtualMachine, admissionv1.Create, admissionv1.Update))
	machines.MatchConditions = guardedVMs

	inUse := hook("template-admission", server.TemplatePath, admissionv1.Ignore, requestsFor(operand.Template, admissionv1.Delete))
	inUse.ObjectSelector = &metav1.LabelSelector{MatchLabels: map[string]string{templates.LabelType: templates.TypeBase}}
	inUse.MatchConditions = []admissionv1.MatchCondition{{
		Name: "not-a-clean-up",
		Expression: fmt.Sprintf(`!(request.userInfo.username in [%q, %q, %q])`,
			"system:serviceaccount:"+v.account.Namespace+":"+operand.Owner.Operator,
			"system:serviceaccount:kube-system:namespace-controller", "system:kube-controller-manager"),
	}}
	return &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: v.webhooks.Meta(), Webhooks: []admissionv1.ValidatingWebhook{machines, inUse}}
}
