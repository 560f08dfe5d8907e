// Package storage says what CDI makes of a storage class, and fills the gaps that it leaves.
package storage

import (
	"cmp"
	"slices"
	"strings"

	storagev1 "k8s.io/api/storage/v1"
)

// The annotations that make a storage class the default: for every claim, and for CDI's alone.
const (
	DefaultClass     = "storageclass.kubernetes.io/is-default-class"
	DefaultVirtClass = "storageclass.kubevirt.io/is-default-virt-class"
)

// Defaults returns the classes that are marked as the default for disks, and their mark. CDI uses the first.
func Defaults(classes []storagev1.StorageClass) (marked []storagev1.StorageClass, annotation string) {
	for _, annotation := range []string{DefaultVirtClass, DefaultClass} {
		marked := slices.DeleteFunc(slices.Clone(classes), func(c storagev1.StorageClass) bool { return c.Annotations[annotation] != "true" })
		slices.SortFunc(marked, func(a, b storagev1.StorageClass) int {
			return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
		})
		if len(marked) > 0 {
			return marked, annotation
		}
	}
	return nil, ""
}

// The lists below foretell what CDI 1.65 and 1.66 write into a StorageProfile, for a cluster that has none yet.
var (
	blockProvisioners = []string{
		"block.csi.ibm.com", "blockvolume.csi.oraclecloud.com", "cinder.csi.openstack.org", "csi.hpe.com", "csi.ovirt.org",
		"csi.vsphere.vmware.com", "disk.csi.azure.com", "driver.longhorn.io", "ebs.csi.aws.com", "hspc.csi.hitachi.com",
		"kubernetes.io/aws-ebs", "kubernetes.io/azure-disk", "kubernetes.io/gce-pd", "kubernetes.io/rbd", "kubesan.gitlab.io",
		"linstor.csi.linbit.com", "openshift-storage.rbd.csi.ceph.com", "pd.csi.storage.gke.io", "rbd.csi.ceph.com",
		"rook-ceph.rbd.csi.ceph.com", "topolvm.cybozu.com", "topolvm.io", "vpc.block.csi.ibm.io",
	}
	localProvisioners = []string{
		"k8s.io/minikube-hostpath", "kubevirt.io.hostpath-provisioner", "kubevirt.io/hostpath-provisioner", "local.csi.openebs.io",
		"microk8s.io/hostpath", "openebs.io/local", "rancher.io/local-path", "topolvm.cybozu.com", "topolvm.io", "zfs.csi.openebs.io",
	}
)

// PrefersBlock reports whether CDI is known to make block volumes in the class. Once the class has a StorageProfile, that is the better witness.
func PrefersBlock(class storagev1.StorageClass) bool {
	return slices.Contains(blockProvisioners, class.Provisioner)
}

// IsNodeLocal reports whether each volume of the class is known to be tied to one Node.
func IsNodeLocal(class storagev1.StorageClass) bool {
	return slices.Contains(localProvisioners, class.Provisioner) || strings.HasSuffix(class.Provisioner, "local-path-provisioner")
}
