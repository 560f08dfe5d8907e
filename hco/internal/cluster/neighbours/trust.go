package neighbours

import (
	"context"
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/settings"
)

// Trust tells the cluster's Prometheus from a tenant's. KubeVirt lets the account that it is given read its pods,
// so only one that may list all pods anyway is given to it unasked.
type Trust struct {
	client client.Writer
	// verdicts keep an operator at rest from asking again. They are by the UID of the Prometheus, and by its account.
	verdicts map[subject]bool
}

type subject struct {
	prometheus types.UID
	account    types.NamespacedName
}

// NewTrust returns one for a single goroutine.
func NewTrust(c client.Writer) Trust { return Trust{c, map[subject]bool{}} }

// filter returns those that are trusted. Nothing is asked about the account that KubeVirt has, or has by default.
func (t Trust) filter(ctx context.Context, all []settings.Prometheus, in settings.Input) (trusted []settings.Prometheus, err error) {
	for _, p := range all {
		asked := subject{p.UID, p.Account}
		isTrusted, isKnown := t.verdicts[asked]
		if p.Account == kubevirt.AccountInForce(in) {
			isTrusted, isKnown = true, true
		}
		if !isKnown {
			if isTrusted, err = t.mayListPods(ctx, p.Account); err != nil {
				return nil, err
			}
			t.verdicts[asked] = isTrusted
		}
		if isTrusted {
			trusted = append(trusted, p)
		}
	}
	return trusted, nil
}

func (t Trust) mayListPods(ctx context.Context, account types.NamespacedName) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               "system:serviceaccount:" + account.Namespace + ":" + account.Name,
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "list", Resource: "pods"},
	}}
	if err := t.client.Create(ctx, review); err != nil {
		return false, fmt.Errorf("ask for the rights of Prometheus's account %s: %w", account, err)
	}
	return review.Status.Allowed, nil
}
