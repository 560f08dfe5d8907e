package ssp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

func TestWhatTheOperatorReaches(t *testing.T) {
	harness.NeedsSandbox(t, "it needs a validator that no Deployment controller touches")
	c := newCluster(t)

	c.Case("it may not delete others' roles and policies", func(t *testing.T) {
		const rbac = "rbac.authorization.k8s.io"
		own := authorizationv1.ResourceAttributes{Verb: "delete", Group: rbac, Resource: "roles", Namespace: golden, Name: viewRole().Name}
		assert.True(t, c.May(harness.SSP, own), "it must be able to delete its own Role")
		for _, request := range []authorizationv1.ResourceAttributes{
			{Group: rbac, Resource: "clusterroles"},
			{Group: rbac, Resource: "roles", Namespace: "default"},
			{Group: rbac, Resource: "rolebindings", Namespace: "default"},
			{Group: "networking.k8s.io", Resource: "networkpolicies", Namespace: "default"},
		} {
			request.Verb, request.Name = "delete", "someone-elses"
			assert.False(t, c.May(harness.SSP, request), request.Resource)
		}
	})

	c.Case("it removes a field that only an older release wrote", func(t *testing.T) {
		ssp, deployment := deploy(c), newMachineOperands().deployment
		c.Serve(harness.VirtualMachine)
		t.Cleanup(func() {
			c.Delete(ssp)
			c.WaitGone(ssp)
			c.Withdraw(harness.VirtualMachine)
		})
		c.WaitExists(deployment)
		c.Stop(harness.SSP)
		c.Patch(deployment, `{spec: {minReadySeconds: 7}}`, client.FieldOwner(harness.SSP.Name()))
		c.Patch(deployment, `{spec: {template: {spec: {subdomain: theirs}}}}`, client.FieldOwner("someone-else"))
		c.Start(harness.SSP)

		harness.WaitFor(c, deployment, func(t *assert.CollectT, deployment *appsv1.Deployment) {
			assert.Zero(t, deployment.Spec.MinReadySeconds)
		})
		c.AssertQuiet(ssp)
		c.Get(deployment)
		assert.Equal(t, "theirs", deployment.Spec.Template.Spec.Subdomain)
	})

	c.Case("its validator runs the image of its own pod, unless a flag names another", func(t *testing.T) {
		c.CreateYAML(`{apiVersion: v1, kind: Pod, metadata: {name: own, namespace: ` + harness.OperatorNamespace + `}, spec: {serviceAccountName: ssp-operator,
  imagePullSecrets: [{name: login}], containers: [{name: ssp-operator, image: "mirror.example/ssp-operator:1"}]}}`)
		c.Restart(harness.SSP, harness.Env("POD_NAME", "own"))
		ssp, deployment := deploy(c), newMachineOperands().deployment
		c.Serve(harness.VirtualMachine)
		t.Cleanup(func() {
			c.Delete(ssp)
			c.WaitGone(ssp)
			c.Withdraw(harness.VirtualMachine)
		})
		waitImage := func(image string) {
			harness.WaitFor(c, deployment, func(t *assert.CollectT, deployment *appsv1.Deployment) {
				assert.Equal(t, image, deployment.Spec.Template.Spec.Containers[0].Image)
			})
		}
		waitImage("mirror.example/ssp-operator:1")
		assert.Equal(t, "login", deployment.Spec.Template.Spec.ImagePullSecrets[0].Name)
		c.Restart(harness.SSP, harness.Args("--validator-image=given"))
		waitImage("given")
	})

	c.Case("it goes on serving a namespace that it was once given", func(*testing.T) {
		ssp := newSSP()
		ssp.Namespace = c.Namespace()
		c.Restart(harness.SSP, harness.Args("--ssp-namespaces="+ssp.Namespace))
		c.Create(ssp)
		waitHealthy(c, ssp)

		c.Restart(harness.SSP, harness.NoArgs())
		c.Delete(the.DataSource("rhel9"))
		c.WaitExists(the.DataSource("rhel9"))
		c.Settle()
		waitHealthy(c, ssp)
	})
}
