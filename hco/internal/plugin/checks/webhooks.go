package checks

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
)

// webhook is the server behind a registration.
type webhook struct {
	// owner is the kind and name of the object that registers it.
	owner string
	// service is empty for a server that is called by its URL.
	service client.ObjectKey
	effect  effect
	backing fact[backing]
}

// backing is what there is behind a webhook.
type backing int

const (
	// outside is a server that the API tells nothing about.
	outside backing = iota
	noService
	noPod
	ready
)

// effect is what a webhook does to requests while it has no server. A greater one is worse.
type effect int

const (
	failsOpen effect = iota
	blocksConversion
	blocksOthers
	blocksTheStack
)

var consequences = map[effect]string{
	failsOpen:        "requests pass unchecked",
	blocksConversion: "the HyperConverged can be read only in its stored version",
	blocksOthers:     "the requests that it matches are refused",
	blocksTheStack:   "writes that the stack needs are refused",
}

func checkWebhooks(seen Observation) (results []Result) {
	if seen.webhooks.err != nil {
		return []Result{unread("the webhook configurations", seen.webhooks.err)}
	}
	var unseen []string
	for _, hook := range seen.webhooks.value {
		switch {
		case hook.backing.err != nil:
			results = append(results, unread("the Service "+hook.service.String()+" or its endpoints", hook.backing.err))
		case hook.backing.value == outside:
			unseen = append(unseen, hook.owner)
		case hook.backing.value != ready:
			results = append(results, unbacked(hook, seen.mayBeCured(hook)))
		}
	}
	if len(unseen) > 0 {
		results = append(results, result(Unknown, "the API does not tell whether a server is behind the address in %s", conditions.Summarize(unseen)))
	}
	return orPassed(results, "every webhook has a ready pod")
}

// mayBeCured reports whether the install that is being checked may bring a webhook's server back, as it can a peer's.
func (seen Observation) mayBeCured(hook webhook) bool {
	cdi := seen.realCDI.value
	return seen.pre && (hook.service.Namespace == seen.virtOperator.value.Namespace || cdi != nil && hook.service.Namespace == cdi.Deployment.Namespace)
}

func unbacked(hook webhook, mayBeCured bool) Result {
	verdict, lack := Warning, "has no ready pod"
	if hook.effect == blocksTheStack && !mayBeCured {
		verdict = Failed
	}
	if hook.backing.value == noService {
		lack = "does not exist"
	}
	r := result(verdict, "%s calls the Service %s, which %s, so %s", hook.owner, hook.service, lack, consequences[hook.effect])
	if hook.effect == blocksConversion {
		return r.withFix("start hco-operator")
	}
	return r.withFix("start its server; only if that was uninstalled, delete the %s", hook.owner)
}

// effectOf calls a webhook blocksTheStack only if it is sure to be asked. The labels are those of the operators' namespace.
func effectOf(hook admissionv1.ValidatingWebhook, namespace labels.Set) effect {
	if ptr.Deref(hook.FailurePolicy, admissionv1.Fail) == admissionv1.Ignore {
		return failsOpen
	}
	if len(hook.MatchConditions) == 0 && selects(hook.ObjectSelector, nil) && selects(hook.NamespaceSelector, namespace) &&
		slices.ContainsFunc(hook.Rules, coversTheStack) {
		return blocksTheStack
	}
	return blocksOthers
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || err == nil && parsed.Matches(set)
}

// coversTheStack reports whether a rule matches a write without which the stack can be neither installed nor upgraded.
func coversTheStack(rule admissionv1.RuleWithOperations) bool {
	needed := []schema.GroupResource{
		{Resource: "pods"}, {Group: "apps", Resource: "deployments"}, kube.CRD.Resource().GroupResource(), stored.Kind.Resource().GroupResource(),
	}
	for _, c := range component.All {
		if c.Required || c.Kind == component.KubeVirtKind {
			needed = append(needed, c.APIKind().Resource().GroupResource())
		}
	}
	return hasAny(rule.Operations, admissionv1.Create, admissionv1.Update, admissionv1.OperationAll) &&
		slices.ContainsFunc(needed, func(r schema.GroupResource) bool {
			return hasAny(rule.APIGroups, r.Group, "*") && hasAny(rule.Resources, r.Resource, "*", "*/*")
		})
}

func hasAny[T comparable](list []T, values ...T) bool {
	return slices.ContainsFunc(list, func(item T) bool { return slices.Contains(values, item) })
}
