package golden

import (
	"context"
	"errors"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/ssp/api/failure"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Outcome is how far the poll for one cron has come.
type Outcome string

// The outcomes.
const (
	NotPolled  Outcome = "NotPolled"
	Skipped    Outcome = "Skipped"
	Unanswered Outcome = "Unanswered"
	Unchanged  Outcome = "Unchanged"
	NewVersion Outcome = "NewVersion"
	Failed     Outcome = "Failed"
)

// Result is that of one cron. It is also the schema of -o json.
type Result struct {
	// Image is the name of the DataSource.
	Image     string  `json:"image"`
	Namespace string  `json:"namespace"`
	Cron      string  `json:"cron"`
	Outcome   Outcome `json:"outcome"`
	Digest    string  `json:"digest,omitempty"`
	Reason    string  `json:"reason,omitempty"`
	Message   string  `json:"message,omitempty"`
	Next      string  `json:"next,omitempty"`
}

// Poll has CDI look for new versions of some images now. It remembers the answers, since the pods that give them soon go.
type Poll struct {
	targets []*target
	wording stored.Wording
	// cdiNamespace is where the pollers run.
	cdiNamespace string
	// id tells this run's Jobs from those of an earlier one.
	id string
}

// NewPoll is for the images that the words name, by their DataSources, templates or crons. No word means all of them.
func NewPoll(ctx context.Context, c client.Reader, namespace string, words []string) (*Poll, error) {
	hc, err := readReported(ctx, c, namespace)
	if err != nil {
		return nil, err
	}
	if cronsLag(hc) {
		return nil, Pending{errors.New("SSP has not made the crons for the current spec")}
	}
	p := &Poll{wording: hc.Wording(), id: rand.String(5)}
	if p.targets, err = selectTargets(Of(hc.HyperConverged), words); err != nil {
		return nil, err
	}
	var binding rbacv1.ClusterRoleBinding
	if _, err := kube.Get(ctx, c, kube.ClusterRoleBinding, client.ObjectKey{Name: cdiv1.PollerBinding}, &binding); err != nil {
		return nil, err
	}
	if p.cdiNamespace = failure.PollerNamespace(&binding); p.cdiNamespace == "" {
		return nil, plan.Refuse("the real CDI is not deployed, and the CDI stub polls no source: there is no ClusterRoleBinding %s", cdiv1.PollerBinding)
	}
	return p, p.observe(ctx, c)
}

func selectTargets(images []Image, words []string) (targets []*target, _ error) {
	matched := map[string]bool{}
	for _, image := range images {
		for _, key := range health.CronsOf(image.template) {
			names := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !image.isCalled(word) && word != key.Name })
			if len(words) == 0 || len(names) > 0 {
				targets = append(targets, &target{Result: Result{Image: image.DataSource.Name, Namespace: key.Namespace, Cron: key.Name, Outcome: NotPolled}})
			}
			for _, name := range names {
				matched[name] = true
			}
		}
	}
	if i := slices.IndexFunc(words, func(word string) bool { return !matched[word] }); i >= 0 {
		return nil, noSuchImage(words[i], images)
	}
	return targets, nil
}

// Results returns what is known so far.
func (p *Poll) Results() []Result {
	results := []Result{}
	for _, t := range p.targets {
		result := t.Result
		result.Next = p.wording.Text(result.Next)
		results = append(results, result)
	}
	return results
}

// Query returns what Steps needs.
func (p *Poll) Query() cluster.Query {
	observe := func(ctx context.Context, c *cluster.Client, _ *cluster.Snapshot) error { return p.observe(ctx, c) }
	return cluster.Query{Parts: []cluster.Part{observe}}
}

// observe lists each kind once for each namespace, however many crons there are.
func (p *Poll) observe(ctx context.Context, c client.Reader) error {
	inCDI, err := p.readPollers(ctx, c)
	if err != nil {
		return err
	}
	byNamespace := map[string]namespaceState{}
	for _, t := range p.targets {
		state, isRead := byNamespace[t.Namespace]
		if !isRead {
			if state, err = readNamespace(ctx, c, t.Namespace); err != nil {
				return err
			}
			byNamespace[t.Namespace] = state
		}
		key := client.ObjectKey{Namespace: t.Namespace, Name: t.Cron}
		seen := inCDI[key]
		seen.cron = state.crons[t.Cron]
		if seen.cron != nil && failure.MethodOf(seen.cron) == failure.ByNode {
			seen.pods = state.pods
		}
		t.update(seen, p.id)
	}
	return nil
}

// readPollers returns what CDI's namespace has for each cron.
func (p *Poll) readPollers(ctx context.Context, c client.Reader) (map[client.ObjectKey]surroundings, error) {
	cronJobs, err := readAll[batchv1.CronJob](ctx, c, cronJobKind, p.cdiNamespace, client.HasLabels{cdiv1.LabelDataImportCron})
	if err != nil {
		return nil, err
	}
	jobs, err := readAll[batchv1.Job](ctx, c, jobKind, p.cdiNamespace, client.HasLabels{pollLabel})
	if err != nil {
		return nil, err
	}
	pods, err := readAll[corev1.Pod](ctx, c, kube.Pod, p.cdiNamespace, client.HasLabels{cdiv1.LabelPoller})

	all := map[client.ObjectKey]surroundings{}
	add := func(cron client.ObjectKey, change func(*surroundings)) {
		seen := all[cron]
		change(&seen)
		all[cron] = seen
	}
	for _, cronJob := range cronJobs {
		add(labelledCron(cronJob), func(s *surroundings) { s.cronJobs = append(s.cronJobs, cronJob) })
	}
	for _, job := range jobs {
		add(labelledCron(job), func(s *surroundings) { s.jobs = append(s.jobs, job) })
	}
	for _, pod := range pods {
		add(failure.PollerOf(pod).Cron, func(s *surroundings) { s.pods = append(s.pods, pod) })
	}
	return all, err
}

func labelledCron(obj client.Object) client.ObjectKey {
	return client.ObjectKey{Namespace: obj.GetLabels()[cdiv1.LabelDataImportCronNamespace], Name: obj.GetLabels()[cdiv1.LabelDataImportCron]}
}

// namespaceState is what a namespace of images holds. Its pods are read only if a node pulls one of those.
type namespaceState struct {
	crons map[string]*cdiv1.DataImportCron
	pods  []*corev1.Pod
}

func readNamespace(ctx context.Context, c client.Reader, namespace string) (namespaceState, error) {
	state := namespaceState{crons: map[string]*cdiv1.DataImportCron{}}
	all, err := readAll[cdiv1.DataImportCron](ctx, c, crons.Kind, namespace, client.MatchingLabelsSelector{Selector: ownership.Selector(sspv1.Owner.Operator)})
	for _, cron := range all {
		state.crons[cron.Name] = cron
	}
	if slices.ContainsFunc(all, func(cron *cdiv1.DataImportCron) bool { return failure.MethodOf(cron) == failure.ByNode }) {
		state.pods, err = readAll[corev1.Pod](ctx, c, kube.Pod, namespace)
	}
	return state, err
}

func readAll[T any](ctx context.Context, c client.Reader, kind kube.Kind, namespace string, opts ...client.ListOption) (all []*T, _ error) {
	for stored, err := range kube.EachWhole(ctx, c, kind, append(opts, client.InNamespace(namespace))...) {
		if err != nil {
			return nil, err
		}
		typed, _ := decode.Resource[T](stored)
		all = append(all, typed)
	}
	return all, nil
}

// Steps asks for each poll once, and then waits for the answers.
func (p *Poll) Steps(cluster.Snapshot) (steps []plan.Step) {
	var open []*target
	for _, t := range p.targets {
		if !t.isOpen() {
			continue
		}
		open = append(open, t)
		if len(t.request) > 0 {
			steps = append(steps, plan.Step{What: "poll for", Object: t.cron, Writes: t.request, Concurrent: true, IsFinal: isRefused})
		}
	}
	if len(open) == 0 {
		return nil
	}
	awaits := open[0].Cron + ": " + open[0].Message
	if len(open) > 1 {
		awaits += fmt.Sprintf("; and %d more", len(open)-1)
	}
	return append(steps, plan.Step{What: "Wait for CDI's answers", Awaits: awaits})
}

func isRefused(err error) bool { return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) }
