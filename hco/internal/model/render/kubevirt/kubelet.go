package kubevirt

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/settings"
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

// kubeletWarnings tell of an override whose list has replaced the patch that mounts the kubelet's folder.
func kubeletWarnings(in settings.Input) []string {
	root := discover(in).KubeletRoot
	patches, isOverridden, _ := unstructured.NestedFieldNoCopy(settings.Override(in.HyperConverged, OverrideField), "customizeComponents", "patches")
	if root == "" || !isOverridden || strings.Contains(fmt.Sprint(patches), root) {
		return nil
	}
	return []string{"the override of KubeVirt's customizeComponents.patches lacks the one that gives virt-handler " + root + ", so no virtual machine can start"}
}
