package workloads

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

const (
	// defaultGraceSeconds is KubeVirt's.
	defaultGraceSeconds = 30
	// maxGraceSeconds keeps one tenant's VM from turning a timeout off.
	maxGraceSeconds = 24 * 60 * 60
)

// LongestGracePeriod returns how long the slowest running virtual machine may take to shut down, up to a day.
func LongestGracePeriod(ctx context.Context, live client.Reader) (time.Duration, error) {
	var longest int64
	for instance, err := range kube.EachWhole(ctx, live, kube.NewKind(kubevirt, "VirtualMachineInstance"), client.Limit(pageSize)) {
		if err != nil {
			return 0, fmt.Errorf("read the grace periods of the virtual machines: %w", err)
		}
		seconds, found, _ := unstructured.NestedInt64(instance.Object, "spec", "terminationGracePeriodSeconds")
		if !found {
			seconds = defaultGraceSeconds
		}
		longest = max(longest, seconds)
	}
	return time.Duration(min(longest, maxGraceSeconds)) * time.Second, nil
}
