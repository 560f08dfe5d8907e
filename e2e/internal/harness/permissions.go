package harness

import (
	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// May tells whether RBAC allows the operator a request.
func (c *Cluster) May(op Operator, request authorizationv1.ResourceAttributes) bool {
	c.t.Helper()
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: "system:serviceaccount:" + OperatorNamespace + ":" + op.Name(), ResourceAttributes: &request,
	}}
	c.Create(review)
	return review.Status.Allowed
}

// Unbind deletes the operator's ClusterRoleBinding, and returns the function that puts it back.
// From then on, a request that RBAC denies to this operator does not fail the test.
func (c *Cluster) Unbind(op Operator) (rebind func()) {
	c.t.Helper()
	c.mayBeDenied = append(c.mayBeDenied, op)
	probe := authorizationv1.ResourceAttributes{Verb: "create", Group: "authentication.k8s.io", Resource: "tokenreviews"}
	require.True(c.t, c.May(op, probe), "the probe must be a request that the binding allows")

	binding := c.Export(&rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: op.Name()}})
	c.Delete(binding)
	c.Poll(op.Name()+" to lose its permissions", func() bool { return !c.May(op, probe) })
	return func() {
		c.t.Helper()
		c.Create(binding)
		c.Poll(op.Name()+" to regain its permissions", func() bool { return c.May(op, probe) })
	}
}
