package peers

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/conditions"
)

// guest is a virtual machine that has booted.
type guest struct {
	*harness.Cluster
	key client.ObjectKey
	// bootID is the last one that the guest has told.
	bootID string
}

// guestYAML has a cloud-init disk, without which CirrOS would wait for a metadata service.
const guestYAML = `
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata: {namespace: %s, name: %s}
spec:
  runStrategy: Always
  template:
    spec:
      nodeSelector: {%s}
      terminationGracePeriodSeconds: 10
      domain:
        memory: {guest: 256Mi}
        devices: {interfaces: [{name: default, masquerade: {}}]}
      networks: [{name: default, pod: {}}]
      volumes:
        - {name: root, containerDisk: {image: %q}}
        - {name: cloud-init, cloudInitNoCloud: {userData: "#!/bin/sh\n"}}
        %s`

// startMovable starts a guest that can migrate.
func (s *site) startMovable(namespace string) *guest {
	g := &guest{Cluster: s.Cluster, key: client.ObjectKey{Namespace: namespace, Name: "movable"}}
	s.CreateYAML(fmt.Sprintf(guestYAML, namespace, g.key.Name, "", s.image, ""))
	return g
}

// startPinned starts a guest that cannot migrate, since it has a ReadWriteOnce claim, and that can run only on the one node.
func (s *site) startPinned(namespace, node string) *guest {
	g := &guest{Cluster: s.Cluster, key: client.ObjectKey{Namespace: namespace, Name: "pinned"}}
	s.CreateYAML(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: ` + namespace + `, name: data}, spec: ` + claimSpec + `}`)
	const claim = `- {name: data, persistentVolumeClaim: {claimName: data}}`
	s.CreateYAML(fmt.Sprintf(guestYAML, namespace, g.key.Name, corev1.LabelHostname+": "+node, s.image, claim))
	return g
}

func (g *guest) instance() *unstructured.Unstructured {
	return harness.VirtualMachineInstance.Object(g.key.Namespace, g.key.Name)
}

func statusOf(obj *unstructured.Unstructured, field string) string {
	text, _, _ := unstructured.NestedString(obj.Object, "status", field)
	return text
}

// waitReady returns the instance.
func (g *guest) waitReady() *unstructured.Unstructured {
	return harness.WaitFor(g.Cluster, g.instance(), func(t *assert.CollectT, instance *unstructured.Unstructured) {
		assert.True(t, conditions.IsTrue(conditions.Of(instance), "Ready"), "%+v", conditions.Of(instance))
	})
}

func (g *guest) node() string { return statusOf(g.waitReady(), "nodeName") }

func (g *guest) launcher() string { return statusOf(g.waitReady(), "launcherContainerImageVersion") }

// logIn notes the guest's boot ID, and returns the one that it had before.
func (g *guest) logIn(t *testing.T) (before string) {
	t.Helper()
	before, node := g.bootID, g.node()
	g.Eventually(func(t *assert.CollectT) {
		id, err := askBootID(g.Context(), g.Config, g.key)
		require.NoError(t, err)
		g.bootID = id
	})
	t.Logf("%s has the boot ID %s, on %s", g.key.Name, g.bootID, node)
	return before
}

func (g *guest) assertLived(t *testing.T) {
	t.Helper()
	before := g.logIn(t)
	assert.Equal(t, before, g.bootID, "%s was restarted", g.key.Name)
}

func (g *guest) assertRestarted(t *testing.T) {
	t.Helper()
	before := g.logIn(t)
	assert.NotEqual(t, before, g.bootID, "%s was not restarted", g.key.Name)
}

// moveTo migrates the guest to a node, unless it is there.
func (g *guest) moveTo(t *testing.T, node string) {
	t.Helper()
	if g.node() == node {
		return
	}
	migration := g.CreateYAML(fmt.Sprintf(`
apiVersion: kubevirt.io/v1
kind: VirtualMachineInstanceMigration
metadata: {namespace: %s, name: move-%s}
spec: {vmiName: %s, addedNodeSelector: {%s: %s}}`, g.key.Namespace, rand.String(5), g.key.Name, corev1.LabelHostname, node))[0]
	harness.WaitFor(g.Cluster, migration, func(t *assert.CollectT, migration *unstructured.Unstructured) {
		assert.Contains(t, []string{"Succeeded", "Failed"}, statusOf(migration, "phase"))
	})
	require.Equal(t, node, g.node(), "%+v", migration.Object["status"])
}
