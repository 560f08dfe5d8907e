package stack

import (
	"testing"

	"keelson.dev/e2e/internal/harness"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestAResourceGoesWhereItsOperatorLooks(t *testing.T) {
	harness.NeedsSandbox(t, "it plays the peers")
	s := installed(t)
	home, tenant := s.Namespace(), s.Namespace()
	labels := map[string]string{"control-plane": "operator"}

	t.Log("one that was made before its operator came is moved, and a look-alike of that operator does not count")
	s.Serve(harness.MigController)
	misplaced := migController()
	s.WaitExists(misplaced)
	s.CreateYAML(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: kubevirt-migration-manager-rolebinding},
  roleRef: {kind: ClusterRole, name: none}, subjects: [{kind: ServiceAccount, name: operator, namespace: ` + home + `}]}`)
	s.PeerOperator(tenant, "kubevirt-migration-operator", "v0.2.0", labels)
	operator := s.PeerOperator(home, "kubevirt-migration-operator", "v0.2.0", labels)
	placed := harness.MigController.Object(home, misplaced.GetName())
	s.reportDeployed(placed, "v0.2.0")
	s.WaitGone(misplaced)

	t.Log("one whose operator is there first is made in its place")
	s.PeerOperator(home, "vm-file-restore-operator", "v0.0.6", labels)
	s.Serve(harness.FileRestoreOperator)
	fileRestore := harness.FileRestoreOperator.Object(home, "filerestore-kubevirt-hyperconverged")
	s.waitSpec(fileRestore, "Intermediate", "tlsSecurityProfile", "type")
	s.reportDeployed(fileRestore, "v0.0.6")
	s.waitUntil(is(available, yes), componentIs("MigController", hcov1.ComponentHealthy), componentIs("FileRestoreOperator", hcov1.ComponentHealthy))

	t.Log("one that has been served stays where it is")
	s.Delete(operator)
	s.PeerOperator(harness.OperatorNamespace, "kubevirt-migration-operator", "v0.2.0", labels)
	s.AssertQuiet(placed, fileRestore)
	s.AssertKept(placed)

	s.uninstall()
	s.WaitGone(placed, fileRestore)
}
