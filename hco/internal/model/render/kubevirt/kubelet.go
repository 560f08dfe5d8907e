package kubevirt

import (
	"fmt"

	"keelson.dev/hco/internal/model/foreign"
)

// kubeletMounts adds the folder under its own path, since virt-handler hands paths in it to the host.
// The mount of /var/lib/kubelet stays: every kubelet has the sockets of device plugins there.
const kubeletMounts = `{"spec":{"template":{"spec":{` +
	`"volumes":[{"name":"kubelet-pods","hostPath":{"path":"%[1]s/pods"}},{"name":"kubelet-root","hostPath":{"path":"%[1]s"}}],` +
	`"containers":[{"name":"virt-handler","volumeMounts":[{"name":"kubelet-root","mountPath":"%[1]s","mountPropagation":"Bidirectional"}]}]}}}}`

// ForKubeletRoot returns what makes virt-handler find the pods, and write its seccomp profile, in another folder than /var/lib/kubelet.
func ForKubeletRoot(root string) foreign.Customizations {
	if root == "" {
		return foreign.Customizations{}
	}
	return foreign.Customizations{
		Flags: foreign.Flags{Handler: map[string]string{"kubelet-root": root, "kubelet-pods-dir": root + "/pods"}},
		Patches: []foreign.Patch{
			{ResourceType: "DaemonSet", ResourceName: "virt-handler", Type: "strategic", Patch: fmt.Sprintf(kubeletMounts, root)},
		},
	}
}
