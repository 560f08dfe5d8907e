package maintenance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"
	"k8s.io/kubectl/pkg/drain"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/guests"
	"keelson.dev/hco/internal/plan"
)

// evictionRetry is how long a pod that its disruption budget holds back waits for the next attempt.
const evictionRetry = 2 * time.Second

// evictor evicts the pods of a node with kubectl's library.
type evictor struct {
	api      kubernetes.Interface
	node     string
	options  DrainOptions
	progress func(string)
	// elsewhere are the machines whose pods on the node run no guest.
	elsewhere sets.Set[types.UID]
}

// at returns one that knows a site.
func (e evictor) at(s site) evictor {
	e.elsewhere = s.Elsewhere
	return e
}

func (e evictor) helper(ctx context.Context) *drain.Helper {
	return &drain.Helper{
		Ctx: ctx, Client: e.api, Force: e.options.Force, IgnoreAllDaemonSets: true, GracePeriodSeconds: -1, EvictErrorRetryDelay: evictionRetry,
		DeleteEmptyDirData: true, AdditionalFilters: []drain.PodFilter{e.filter},
		Out: io.Discard, ErrOut: &newLines{told: sets.New[string](), tell: e.progress},
	}
}

// filter keeps the library away from running machines. It also takes over the rule about emptyDir volumes,
// which most pods of the stack have, and in which those keep nothing of worth.
func (e evictor) filter(pod corev1.Pod) drain.PodDeleteStatus {
	hasEmptyDir := slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.EmptyDir != nil })
	switch {
	case guests.HasEnded(&pod), e.elsewhere.Has(guests.InstanceOf(&pod)):
	case guests.InstanceOf(&pod) != "":
		return drain.MakePodDeleteStatusSkip()
	case hasEmptyDir && !e.options.DeleteEmptyDirData && !cluster.IsOfStack(pod):
		return drain.MakePodDeleteStatusWithError("Pods with local storage (use --delete-emptydir-data to override)")
	}
	return drain.MakePodDeleteStatusOkay()
}

// preview adds to a report what concerns the pods other than the machines'.
func (e evictor) preview(ctx context.Context, r *Report) error {
	list, errs := e.helper(ctx).GetPodsForDeletion(e.node)
	if list == nil {
		return errors.Join(errs...)
	}
	for _, err := range errs {
		r.Obstacles = append(r.Obstacles, err.Error())
	}
	slices.Sort(r.Obstacles)
	pods := slices.DeleteFunc(list.Pods(), func(pod corev1.Pod) bool { return guests.HasEnded(&pod) })
	r.OtherPods = len(pods)

	budgets, err := e.api.PolicyV1().PodDisruptionBudgets("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, pod := range pods {
		if i := slices.IndexFunc(budgets.Items, func(b policyv1.PodDisruptionBudget) bool { return holdsBack(b, pod) }); i >= 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("the pod %s/%s waits until the disruption budget %s allows its eviction", pod.Namespace, pod.Name, budgets.Items[i].Name))
		}
	}
	return nil
}

func holdsBack(budget policyv1.PodDisruptionBudget, pod corev1.Pod) bool {
	if budget.Namespace != pod.Namespace || budget.Status.DisruptionsAllowed > 0 {
		return false
	}
	selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
	return err == nil && selector.Matches(labels.Set(pod.Labels))
}

// evacuate asks KubeVirt to move a machine. Its webhook does that by denying the eviction of the pod.
// An eviction that went through would stop the guest, so a dry run must be denied first.
func (e evictor) evacuate(launcher *corev1.Pod) plan.Write {
	return plan.Write{What: fmt.Sprintf("evict Pod %s/%s", launcher.Namespace, launcher.Name), Send: func(ctx context.Context, _ client.Client) error {
		trial := e.helper(ctx)
		trial.DryRunStrategy = cmdutil.DryRunServer
		if err := trial.EvictPod(*launcher, policyv1.SchemeGroupVersion); err == nil {
			return plan.Refuse("KubeVirt would let that stop the machine, and not move it\nnext: kubectl hco status")
		} else if !apierrors.IsTooManyRequests(err) {
			return client.IgnoreNotFound(err)
		}
		err := e.helper(ctx).EvictPod(*launcher, policyv1.SchemeGroupVersion)
		if apierrors.IsTooManyRequests(err) && strings.Contains(err.Error(), "triggered evacuation") {
			return nil
		}
		return client.IgnoreNotFound(err)
	}}
}

// evictAll returns when the other pods are gone.
func (e evictor) evictAll() plan.Write {
	return plan.Write{What: "evict the pods of " + e.node, Send: func(ctx context.Context, _ client.Client) error {
		helper := e.helper(ctx)
		list, errs := helper.GetPodsForDeletion(e.node)
		switch {
		case list == nil:
			return errors.Join(errs...)
		case len(errs) > 0:
			return plan.Refuse("%w", errors.Join(errs...))
		}
		helper.OnPodDeletionOrEvictionFinished = func(pod *corev1.Pod, _ bool, err error) {
			if err == nil {
				e.progress(fmt.Sprintf("  evicted %s/%s", pod.Namespace, pod.Name))
			}
		}
		return helper.DeleteOrEvictPods(list.Pods())
	}}
}

// newLines tells each of the library's complaints once. The library writes whole lines, one at a time.
type newLines struct {
	told sets.Set[string]
	tell func(string)
}

func (w *newLines) Write(text []byte) (int, error) {
	if line := strings.TrimSpace(string(text)); !w.told.Has(line) {
		w.told.Insert(line)
		w.tell("  waiting: " + line)
	}
	return len(text), nil
}
