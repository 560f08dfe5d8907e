package maintenance

import (
	"context"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

const (
	// heartbeatGap and leaseGap are the longest that a living virt-handler and a living kubelet are silent, with some to spare.
	heartbeatGap, leaseGap = 150 * time.Second, 40 * time.Second
	// renewalGap is how long after its last renewal a kubelet has certainly stopped.
	renewalGap = 15 * time.Second
)

// Failover is a planned one.
type Failover struct {
	Report
	api      kubernetes.Interface
	outcomes machines.Outcomes
}

// PlanFailover writes nothing.
func PlanFailover(ctx context.Context, c *cluster.Client, name string) (*Failover, error) {
	node, err := getNode(ctx, c, name)
	if err != nil {
		return nil, err
	}
	outcomes, err := predict(ctx, c, name, machines.Failure{Node: name})
	if err != nil {
		return nil, err
	}
	f := &Failover{Report: reportOn(name, outcomes), outcomes: outcomes.With(machines.Restarts, machines.Down)}
	f.addEarlier(node)
	signs, err := observeSigns(ctx, c, node)
	if err != nil {
		return nil, err
	}
	if err := signs.refusal(); err != nil {
		f.Obstacles = []string{err.Error()}
	}
	f.api, err = kubernetes.NewForConfig(c.Config)
	return f, err
}

// addEarlier adds the machines of a run that was cut short, which may have left the node since.
func (f *Failover) addEarlier(node *corev1.Node) {
	if !machines.IsOutOfService(node) {
		return
	}
	recorded := node.DeepCopy()
	machines.AddToRecord(recorded, f.outcomes)
	f.Machines = slices.DeleteFunc(f.Machines, func(l Line) bool { return l.Fate != machines.Replaced })
	for _, e := range machines.RecordOf(recorded) {
		line := Line{Namespace: e.Namespace, Name: e.Name, Fate: machines.Restarts}
		if e.WhyDown != "" {
			line.Fate, line.Why = machines.Down, e.WhyDown
		}
		f.Machines = append(f.Machines, line)
	}
}

// signs are all that a node's programs write to the API server.
type signs struct {
	node         *corev1.Node
	renewed, now time.Time
}

func observeSigns(ctx context.Context, c client.Reader, node *corev1.Node) (signs, error) {
	var lease coordinationv1.Lease
	_, err := kube.Get(ctx, c, kube.Lease, client.ObjectKey{Namespace: corev1.NamespaceNodeLease, Name: node.Name}, &lease)
	return signs{node: node, renewed: ptr.Deref(lease.Spec.RenewTime, metav1.MicroTime{}).Time, now: cluster.Now(ctx)}, err
}

// refusal says what shows that the node still runs, or is nil. A time from a clock that is far off shows nothing.
func (s signs) refusal() error {
	const risk = ", so its guests may still run, and a second copy of one would ruin its disks"
	ready := topology.Readiness(s.node)
	heartbeat, _ := time.Parse(time.RFC3339, s.node.Annotations[machines.HeartbeatAnnotation]) // Without one, it is long ago.
	silentSince := ready.LastTransitionTime.Time                                               // Kubernetes notices only after most of a minute.
	if stopped := s.renewed.Add(renewalGap); !s.renewed.IsZero() && stopped.Before(silentSince) {
		silentSince = stopped
	}
	switch {
	case ready.Status != corev1.ConditionUnknown || s.now.Sub(s.renewed).Abs() < leaseGap:
		return plan.Refuse("the kubelet of %s still reports%s; if you have just powered it off, try again in a minute", s.node.Name, risk)
	case heartbeat.After(silentSince) && s.now.Sub(heartbeat).Abs() < heartbeatGap:
		return plan.Refuse("virt-handler on %s has outlived the kubelet%s; if you have just powered it off, try again in three minutes", s.node.Name, risk)
	}
	return nil
}

// Look reads the site, and returns the steps that remain. It looks for signs of life again right before the taint.
func (f *Failover) Look(ctx context.Context, c *cluster.Client) ([]plan.Step, error) {
	s, err := observe(ctx, c, f.Node)
	if err != nil {
		return nil, err
	}
	taint := s.editNode("Mark "+f.Node+" as out of service", f.taint)
	if len(taint.Writes) > 0 {
		signs, err := observeSigns(ctx, c, s.Node)
		if err != nil {
			return nil, err
		}
		taint = taint.Until(signs.refusal())
	}
	return []plan.Step{taint, s.release(f.api), f.start(s)}, nil
}

func (f *Failover) taint(node *corev1.Node) {
	machines.DropStaleRecord(node)
	machines.AddToRecord(node, f.outcomes)
	// Only NoExecute has the pods deleted.
	if !slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&machines.OutOfServiceTaint) }) {
		taint := machines.OutOfServiceTaint
		taint.TimeAdded = new(metav1.Now())
		node.Spec.Taints = append(node.Spec.Taints, taint)
	}
}

// release waits until KubeVirt has given up each instance. It starts no machine with the strategy Manual by itself.
func (s site) release(api kubernetes.Interface) plan.Step {
	step := plan.Step{What: "Wait until Kubernetes has deleted the machines' pods", IsFinal: isFinal}
	var reasons []string
	for _, d := range s.displaced {
		strategy := d.definition.RunStrategy()
		switch {
		case !d.isStillOn(s.Node.Name) || d.WhyDown == machines.ToleratesTaint:
			continue
		case !d.instance.HasEnded():
		case strategy == machines.Manual:
			step.Writes = append(step.Writes, d.restart(api)...)
		case strategy == machines.Once || strategy == machines.Halted:
			continue
		}
		reasons = append(reasons, d.Key().String())
	}
	step.Awaits = waitingFor(reasons)
	return step
}

func (f *Failover) start(s site) plan.Step {
	return awaitStarts("Wait until the machines run elsewhere", slices.DeleteFunc(slices.Clone(s.displaced), func(d displaced) bool { return d.WhyDown != "" }))
}

func awaitStarts(what string, all []displaced) plan.Step {
	var reasons []string
	for _, d := range all {
		if why := d.awaitStart(); why != "" {
			reasons = append(reasons, d.Key().String()+" "+why)
		}
	}
	return plan.Step{What: what, Awaits: waitingFor(reasons)}
}
