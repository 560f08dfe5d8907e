package sandbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// checkpoint is a state that a control plane can return to.
type checkpoint struct {
	stored snapshot
	// served are the resources that discovery lists.
	served []string
}

// checkpoint waits until the API server's own controllers have nothing left to add.
func (c *controlPlane) checkpoint(ctx context.Context) (now checkpoint, err error) {
	err = c.apiServer.Load().waitUntil(ctx, func(ctx context.Context) (err error) {
		if now.served, err = c.served(); err != nil {
			return err
		}
		if now.stored, err = c.store.snapshot(ctx); err != nil {
			return err
		}
		for _, resource := range now.served {
			groupVersion, _, _ := strings.Cut(resource, " ")
			group, version, isNamed := strings.Cut(groupVersion, "/")
			// The aggregator needs none for its own group.
			if isNamed && group != kube.APIService.Group && now.stored[registry+"apiregistration.k8s.io/apiservices/"+version+"."+group] == nil {
				return fmt.Errorf("%s has no APIService", groupVersion)
			}
		}
		return nil
	})
	return now, err
}

// reset returns to a checkpoint. It is done when etcd holds the same bytes as then, and the API server has caught up:
// it serves the same resources, and enforces no admission policy that is gone.
func (c *controlPlane) reset(ctx context.Context, to checkpoint) error {
	hadPolicies := false
	return c.apiServer.Load().waitUntil(ctx, func(ctx context.Context) error {
		served, discoveryErr := c.served()
		differed, err := c.store.restore(ctx, to.stored)
		hadPolicies = hadPolicies || slices.ContainsFunc(differed, isPolicy)
		switch {
		case err != nil:
			return err
		case len(differed) > 0:
			return fmt.Errorf("etcd differed in %s", differed)
		case discoveryErr != nil:
			return discoveryErr
		case !slices.Equal(served, to.served):
			return fmt.Errorf("the API server serves %s in place of %s", served, to.served)
		case hadPolicies:
			if err := c.awaitPolicies(ctx); err != nil {
				return err
			}
			hadPolicies = false
			_, err = c.store.restore(ctx, to.stored)
		}
		return err
	})
}

func isPolicy(key string) bool { return strings.HasPrefix(key, registry+"validatingadmissionpolic") }

// canary is a policy that refuses one ConfigMap, whose name no test can know.
const canary = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], resourceNames: [%[1]s], operations: [CREATE]}]}
  validations: [{expression: "false", message: the canary is in force}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`

// awaitPolicies adds a policy, and waits until that is enforced. The API server loads them all together, but only once a second.
func (c *controlPlane) awaitPolicies(ctx context.Context) error {
	name := "canary-" + strings.ToLower(rand.Text())
	objects, err := DecodeYAML(fmt.Appendf(nil, canary, name))
	if err != nil {
		return err
	}
	if err := apply(ctx, c.client, objects); err != nil {
		return err
	}
	return c.apiServer.Load().waitUntil(ctx, func(ctx context.Context) error {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}}
		err := c.client.Create(ctx, probe, client.DryRunAll)
		if err != nil && strings.Contains(err.Error(), "the canary is in force") {
			return nil
		}
		return fmt.Errorf("the policies are not loaded, since the probe's error is %v", err) //nolint:errorlint // It may be nil.
	})
}

func (c *controlPlane) served() ([]string, error) {
	api, err := discovery.NewDiscoveryClientForConfigAndClient(c.config, c.admin)
	if err != nil {
		return nil, err
	}
	_, lists, err := api.ServerGroupsAndResources()
	var served []string
	for _, list := range lists {
		for _, resource := range list.APIResources {
			served = append(served, list.GroupVersion+" "+resource.Name)
		}
	}
	slices.Sort(served)
	return served, err
}

// canBeReset is false once the API server has been disturbed, and while it deletes a CRD: it would go on waiting
// for that kind's objects to go, even for the next sandbox's.
func (c *controlPlane) canBeReset() bool {
	if c.disturbed.Load() || c.err() != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	crds := &metav1.PartialObjectMetadataList{}
	crds.SetGroupVersionKind(kube.CRD.GroupVersion().WithKind("CustomResourceDefinitionList"))
	if c.client.List(ctx, crds) != nil {
		return false
	}
	return !slices.ContainsFunc(crds.Items, func(crd metav1.PartialObjectMetadata) bool { return kube.Deleting(&crd) })
}
