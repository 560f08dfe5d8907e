package cdi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/timing"
)

func TestOneTenantsVolumesDoNotSwampTheStub(t *testing.T) {
	// Even a pass that holds its write back costs CPU, so 200 volumes keep the usual back-off.
	c, _ := installed(t, harness.With(harness.CDI, harness.Args("--timings=MaxRetry="+timing.Default().MaxRetry.String())))
	c.DefaultStorageClass("standard")
	refusedSince := func(mark harness.Mark) int {
		return len(c.WritesSince(mark).Where(func(e harness.Entry) bool {
			return e.Resource == "persistentvolumeclaims" && e.Code >= http.StatusBadRequest
		}))
	}

	c.Case("a single fault heals soon", func(t *testing.T) {
		policy, mark := refuseClaims(c, "single"), c.Mark()
		c.Create(volume("single"))
		c.Poll("eight attempts, by which the back-off is long", func() bool { return refusedSince(mark) >= 8 })
		c.Discard(policy...)
		lifted := time.Now()
		c.WaitExists(claim("single"))
		assert.Less(t, time.Since(lifted), 15*time.Second)
	})

	c.Case("retries thin out when many volumes fail", func(t *testing.T) {
		window := c.Scaled(30 * time.Second)
		refuseClaims(c, "many")
		start := c.Mark()
		for i := range 200 {
			c.Create(volume(fmt.Sprint("many-", i)))
		}
		c.Poll("each volume to be tried", func() bool { return refusedSince(start) >= 200 })
		time.Sleep(window)
		mark := c.Mark()
		time.Sleep(window)
		assert.LessOrEqual(t, refusedSince(mark), 350)
	})

	c.Case("a size with 200,000 digits holds up no other volume", func(t *testing.T) {
		vast := c.Decode(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume, metadata: {namespace: ` + c.Namespace() + `, name: vast},
  spec: {source: {blank: {}}, storage: {resources: {requests: {storage: "1` + strings.Repeat("0", 200_000) + `"}}}}}`)[0]
		if err := c.Client.Create(t.Context(), vast); !apierrors.IsInvalid(err) {
			require.NoError(t, err)
		}
		began := time.Now()
		for _, name := range []string{"first", "second", "third"} {
			c.Create(volume(name))
			c.WaitExists(claim(name))
		}
		assert.Less(t, time.Since(began), 15*time.Second)
	})
}

// refuseClaims denies the claims whose names have the prefix. It stands in for a quota, which a sandbox has no controller for.
func refuseClaims(c *harness.Cluster, prefix string) []client.Object {
	created := c.CreateYAML(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims], operations: [CREATE]}]}
  validations: [{expression: "!object.metadata.name.startsWith('%[1]s')", message: exceeded quota, reason: Forbidden}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`, prefix))
	c.Eventually(func(t *assert.CollectT) {
		assert.ErrorContains(t, c.Client.Create(c.Context(), claim(prefix), client.DryRunAll), "exceeded quota")
	})
	return []client.Object{created[1], created[0]}
}
