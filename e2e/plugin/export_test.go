package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

func cronSpec(dataSource string) string {
	return fmt.Sprintf(`{schedule: "0 0 * * *", managedDataSource: %[1]s,
  template: {spec: {source: {registry: {url: "docker://registry.example/%[1]s"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}`, dataSource)
}

func inTeam(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "team", Name: name} }

func testExport(t *testing.T, c *harness.Cluster, dir string) {
	made := c.CreateYAML(`
{apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {cost-centre: "7"}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shared-images}}
---
{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataImportCron, metadata: {namespace: team, name: nightly}, spec: ` + cronSpec("built") + `}`)
	c.CreateYAML(fmt.Sprintf(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataSource, spec: {source: {pvc: {namespace: team, name: disk}}},
  metadata: {namespace: team, name: by-hand, ownerReferences: [{apiVersion: v1, kind: Namespace, name: team, uid: %s}]}}`, made[0].GetUID()))
	c.Import(&cdiv1.DataImportCron{ObjectMeta: inTeam("nightly")}, harness.Digest(1))
	c.Copy(the.DataSource("win11"), "win11", "my-windows")
	c.Patch(the.HyperConverged(), `{spec: {scratchSpaceStorageClass: fast, vddkInitImage: only-in-v1beta1,
  dataImportCronTemplates: [{metadata: {name: debian-cron, namespace: shared-images}, spec: `+cronSpec("debian")+`}]}}`)
	c.WaitExists(&cdiv1.DataSource{ObjectMeta: inTeam("built")}, &cdiv1.DataImportCron{ObjectMeta: metav1.ObjectMeta{Namespace: "shared-images", Name: "debian-cron"}})
	expect(t, c, 0, "", "wait", "--timeout=1m")

	expect(t, c, 0, "", "pause", "cdi")
	printed := c.Plugin("", "export", asViewer)
	expect(t, c, 0, "", "resume", "--yes")
	require.Zero(t, printed.Status, printed.Stderr)
	var names []string
	for _, obj := range c.Decode(printed.Stdout) {
		names = append(names, obj.GetKind()+" "+obj.GetName())
	}
	assert.Equal(t, []string{
		"Namespace shared-images", "Namespace team", "HyperConverged kubevirt-hyperconverged", "DataSource my-windows", "DataSource by-hand", "DataImportCron nightly",
	}, names)
	assert.NotRegexp(t, "uid:|resourceVersion|finalizers|\nstatus:|sourceDesiredDigest|pause", printed.Stdout)
	assert.Contains(t, printed.Stderr, "a restore also needs PersistentVolumeClaim team/disk")
	expect(t, c, 2, "", "export", "--as=nobody")

	expect(t, c, 0, "", "export", "--dir", dir)
	assert.Contains(t, expect(t, c, 1, "", "export", "--dir", dir), "is left as it is")
}

// testRestore runs the commands of docs/backup.md on a cluster of its own, once the test of the first has ended.
func testRestore(t *testing.T, dir string) {
	c := startWithV1(t)
	work := t.TempDir()
	require.NoError(t, os.Symlink(dir, filepath.Join(work, "backup")))
	shell(t, c, fmt.Sprintf("cd %q\n%s", work, documented(t, "backup.md", "Restore where Keelson is installed")))

	hc, team := the.HyperConverged(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team"}}
	c.Get(hc)
	c.Get(team)
	assert.Equal(t, "fast", hc.Spec.ScratchSpaceStorageClass)
	assert.Equal(t, "only-in-v1beta1", hc.Spec.VDDKInitImage)
	assert.Equal(t, "7", team.Labels["cost-centre"])

	t.Log("The operators make the rest again, and take nothing of the user's for theirs.")
	c.WaitExists(&cdiv1.DataSource{ObjectMeta: inTeam("built")}, &cdiv1.DataSource{ObjectMeta: metav1.ObjectMeta{Namespace: "shared-images", Name: "debian"}})
	c.Settle()
	again := t.TempDir()
	expect(t, c, 0, "", "export", "--dir", again)
	for _, name := range []string{"1-namespaces.yaml", "2-hyperconverged.yaml", "3-images.yaml"} {
		first, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		second, err := os.ReadFile(filepath.Join(again, name))
		require.NoError(t, err)
		assert.Equal(t, string(first), string(second))
	}
}
