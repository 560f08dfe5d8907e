package failures

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/ssp/api/failure"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes,verbs=list;watch
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterrolebindings,resourceNames=cdi-cronjob,verbs=list;watch

// listPatience is how long a pass waits for the first lists of new watches. Their arrival starts another pass.
const listPatience = time.Second

var bindingScope = cache.Scope{Kind: kube.ClusterRoleBinding, Name: cdiv1.PollerBinding, Keep: cache.Whole}

// summaries holds the scopes of one kind that the last pass has asked for. A scope must stay the same value for its watch to go on.
type summaries[T any] map[cache.Scope]cache.Summaries[T]

// keep makes them the wanted ones, and returns what must be watched for that.
func (s summaries[T]) keep(c *cache.Cache, wanted map[cache.Scope]bool, summarize func(*cache.Object) T) (watched []cache.Scope) {
	for scope := range s {
		if !wanted[scope] {
			delete(s, scope)
		}
	}
	for scope := range wanted {
		if _, exists := s[scope]; !exists {
			s[scope] = cache.Summarize(c, scope, summarize)
		}
		watched = append(watched, s[scope].Scope)
	}
	return watched
}

// read leaves out a scope that has not been listed yet.
func (s summaries[T]) read(ctx context.Context) map[cache.Scope]map[client.ObjectKey]T {
	all := map[cache.Scope]map[client.ObjectKey]T{}
	for scope, each := range s {
		if found, err := each.All(ctx); err == nil {
			all[scope] = found
		}
	}
	return all
}

// pollerScope holds the pods that poll for a cron. It is zero if it has none, or if CDI's namespace is not known.
func pollerScope(cron *cdiv1.DataImportCron, cdiNamespace string) cache.Scope {
	switch method := failure.MethodOf(cron); {
	case cdiNamespace == "":
	case method == failure.ByJob:
		return cache.Scope{Kind: operand.Pod.Kind, Namespace: cdiNamespace, Labels: cdiv1.LabelPoller}
	case method == failure.ByNode: // That pod has no label.
		return cache.Scope{Kind: operand.Pod.Kind, Namespace: cron.Namespace}
	}
	return cache.Scope{}
}

// volumeScope holds the DataVolume of a cron's import. It is zero unless one is under way.
func volumeScope(cron *cdiv1.DataImportCron) cache.Scope {
	if failure.Importing(cron) == "" {
		return cache.Scope{}
	}
	return cache.Scope{Kind: operand.DataVolume.Kind, Optional: true, Namespace: cron.Namespace, Labels: cdiv1.LabelDataImportCron}
}

func summarizePod(obj *cache.Object) failure.Poller {
	pod, _ := decode.Resource[corev1.Pod](obj.Unstructured())
	return failure.PollerOf(pod)
}

func summarizeVolume(obj *cache.Object) volume {
	stored := obj.Unstructured()
	delete(stored.Object, "spec")
	typed, _ := decode.Resource[cdiv1.DataVolume](stored)
	return volumeOf(typed.CreationTimestamp.UTC(), typed.Status)
}

// hasFullCDI is false beside the stub, which has no pollers to look for.
func hasFullCDI(ctx context.Context, memory client.Reader) bool {
	var definition metav1.PartialObjectMetadata
	definition.SetGroupVersionKind(kube.CRD.GroupVersionKind)
	err := memory.Get(ctx, client.ObjectKey{Name: cdiv1.CDICRDName}, &definition)
	return err == nil && definition.Labels[cdiv1.LabelStub] == ""
}

// findCDINamespace returns "" until the binding has been seen.
func findCDINamespace(ctx context.Context, memory client.Reader) string {
	var binding rbacv1.ClusterRoleBinding
	if memory.Get(ctx, client.ObjectKey{Name: cdiv1.PollerBinding}, &binding) != nil {
		return ""
	}
	return failure.PollerNamespace(&binding)
}
