package removal

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

const (
	// ksmAnnotation says whether virt-handler has turned KSM on. Only by that would a later one turn it off again, so "true" stays.
	ksmAnnotation = "kubevirt.io/ksm-handler-managed"
	// cpuManagerLabel is KubeVirt's former name for one of its labels. Administrators pick the same for their own.
	cpuManagerLabel = "cpumanager"
	// nodesPerPage is small, since the managed fields make the metadata of each node some 50 KB.
	nodesPerPage = 100
)

var (
	// kubeVirtKey matches the domains in which virt-handler and virt-controller label nodes.
	kubeVirtKey = regexp.MustCompile(`^(kubevirt\.io|node-labeller\.kubevirt\.io|[a-z-]+\.node\.kubevirt\.io)/`)
	// kubeVirtManagers are their names in managed fields.
	kubeVirtManagers = regexp.MustCompile(`^virt-(handler|controller)\b`)
)

// readMarkedNodes adds each node that has any of KubeVirt's marks, with nothing but those.
func readMarkedNodes(ctx context.Context, c *cluster.Client, s *cluster.Snapshot) error {
	for node, err := range kube.Each(ctx, c, kube.Node, client.Limit(nodesPerPage)) {
		if err != nil {
			return err
		}
		if marks := kubeVirtsMarks(node); len(marks.GetLabels())+len(marks.GetAnnotations()) > 0 {
			s.Objects = append(s.Objects, marks)
		}
	}
	return nil
}

// kubeVirtsMarks leaves out a label that anyone else has set, even in KubeVirt's domains.
func kubeVirtsMarks(node metav1.Object) *unstructured.Unstructured {
	byKubeVirt, byOthers := labelWriters(node)
	labels := map[string]string{}
	for key, value := range node.GetLabels() {
		// One with no writer on record, as after a restore, is known by its domain.
		if !byOthers[key] && (kubeVirtKey.MatchString(key) || key == cpuManagerLabel && byKubeVirt[key]) {
			labels[key] = value
		}
	}
	annotations := maps.Clone(node.GetAnnotations())
	maps.DeleteFunc(annotations, func(key, value string) bool {
		return key != machines.HeartbeatAnnotation && (key != ksmAnnotation || value == "true")
	})

	marks := plan.Identity(kube.Node, "", node.GetName())
	marks.SetUID(node.GetUID())
	marks.SetLabels(labels)
	marks.SetAnnotations(annotations)
	return marks
}

func labelWriters(node metav1.Object) (byKubeVirt, byOthers map[string]bool) {
	byKubeVirt, byOthers = map[string]bool{}, map[string]bool{}
	for _, entry := range node.GetManagedFields() {
		var fields struct {
			Metadata struct {
				Labels map[string]struct{} `json:"f:labels"`
			} `json:"f:metadata"`
		}
		if entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields) != nil {
			continue
		}
		written := byOthers
		if kubeVirtManagers.MatchString(entry.Manager) {
			written = byKubeVirt
		}
		for field := range fields.Metadata.Labels {
			written[strings.TrimPrefix(field, "f:")] = true
		}
	}
	return byKubeVirt, byOthers
}

// unmarkNodes takes no lock, since the kubelet keeps writing to its node.
func unmarkNodes(marked plan.Inventory) (steps []plan.Step) {
	for _, node := range marked {
		metadata := map[string]any{"uid": node.GetUID(), "labels": removalOf(node.GetLabels()), "annotations": removalOf(node.GetAnnotations())}
		patch, _ := json.Marshal(map[string]any{"metadata": metadata}) // It holds only strings.
		steps = append(steps, do(verbUnmark, node, plan.Patch(node, client.RawPatch(types.MergePatchType, patch)))...)
	}
	return steps
}

// removalOf is never nil, which in a merge patch would remove every key.
func removalOf(entries map[string]string) map[string]any {
	removal := map[string]any{}
	for key := range entries {
		removal[key] = nil
	}
	return removal
}
