package harness

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/admission"
	"keelson.dev/shared/timing"
	"keelson.dev/tools/sandbox"
)

const (
	// settleProbes, a tick apart, outlast an operator's first retries. Settle adds some for the time that HCO gathers changes for.
	settleProbes = 5

	nudgeAnnotation = "e2e.keelson.dev/nudge"
)

type (
	// Mark is a position in the audit log. The zero Mark is the start of the test.
	Mark = sandbox.Mark
	// Entry is one request in the audit log.
	Entry = sandbox.Entry
)

// Entries are requests, which print one to a line.
type Entries []Entry

// Where returns the entries that match.
func (es Entries) Where(match func(Entry) bool) Entries {
	return slices.DeleteFunc(slices.Clone(es), func(e Entry) bool { return !match(e) })
}

// By returns the entries of the given operators.
func (es Entries) By(ops ...Operator) Entries {
	return es.Where(func(e Entry) bool { return slices.Contains(ops, e.Operator) })
}

// Reads returns the gets and the lists, with those of discovery but without those of Leases.
func (es Entries) Reads() Entries {
	return es.Where(func(e Entry) bool { return IsWork(e) && (e.Verb == "get" || e.Verb == "list") })
}

// Watches returns the requests that opened one, or tried to.
func (es Entries) Watches() Entries {
	return es.Where(func(e Entry) bool { return e.Verb == "watch" })
}

// Creations returns the writes that made an object other than an event.
func (es Entries) Creations() Entries {
	return es.Where(func(e Entry) bool { return e.IsWrite() && e.Code == http.StatusCreated && e.Resource != "events" })
}

// Before returns the entries that are older than the given time.
func (es Entries) Before(end time.Time) Entries {
	return es.Where(func(e Entry) bool { return e.Time.Before(end) })
}

// PastStartUp leaves out the writes by which an operator gives its own webhooks a certificate.
func (es Entries) PastStartUp() Entries {
	return es.Where(func(e Entry) bool {
		return e.Name != e.Operator.Name() && e.Name != admission.SecretName(e.Operator.Name())
	})
}

func (es Entries) String() string {
	var text strings.Builder
	for _, e := range es {
		fmt.Fprintf(&text, "\n%s", e)
	}
	return text.String()
}

func byOperator(e Entry) bool { return e.Operator != "" }

// Mark returns the present position in the audit log.
func (c *Cluster) Mark() (mark Mark) {
	c.t.Helper()
	c.must("mark the audit log", func(ctx context.Context) (err error) {
		mark, err = c.audit.Mark(ctx)
		return err
	})
	return mark
}

// RequestsSince returns every request of an operator since the mark, reads and leases included.
func (c *Cluster) RequestsSince(mark Mark) Entries {
	c.t.Helper()
	var entries Entries
	c.must("read the audit log", func(ctx context.Context) (err error) {
		entries, err = c.audit.Since(ctx, mark)
		return err
	})
	return entries.Where(byOperator)
}

// WritesSince returns the writes that operators have tried since the mark, leader election aside.
func (c *Cluster) WritesSince(mark Mark) Entries {
	c.t.Helper()
	return c.RequestsSince(mark).Where(Entry.IsWrite)
}

// CostOf returns the requests of HCO and SSP, Leases aside, from the start of some work until they are at rest again.
func (c *Cluster) CostOf(work func()) Entries {
	c.t.Helper()
	mark := c.Mark()
	work()
	c.Settle()
	return c.RequestsSince(mark).By(HCO, SSP).Where(func(e Entry) bool { return e.Resource != "leases" })
}

// Settle waits until the operators have no work left.
//
// A pause between writes does not show that: on a busy machine a pass may read for seconds, or get no
// CPU at all. So reads count as work, and the pause is counted in probes that every operator, and etcd,
// has answered.
func (c *Cluster) Settle() {
	c.t.Helper()
	mark, start := c.Mark(), time.Now()
	probes := settleProbes + int(c.Scaled(timing.Default().ReportDelay+2*tick)/tick)
	for seen, idleProbes := 0, 0; idleProbes < probes; idleProbes++ {
		time.Sleep(tick)
		for op := range c.deployments {
			c.Ready(op) // Any answer will do.
		}
		c.Get(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: metav1.NamespaceDefault}})
		if work := c.RequestsSince(mark).Where(IsWork); len(work) > seen {
			seen, idleProbes = len(work), 0
			if time.Since(start) > Timeout {
				c.t.Fatalf("the operators do not come to rest; the last of %d requests:%s", seen, work[max(0, seen-20):])
			}
		}
	}
}

// IsWork leaves out the requests that an operator makes even at rest.
func IsWork(e Entry) bool { return e.Verb != "watch" && e.Resource != "leases" }

// AssertQuiet asserts that the operators come to rest, and then write nothing even in another
// pass, which it provokes by annotating the given objects.
func (c *Cluster) AssertQuiet(nudge ...client.Object) {
	c.t.Helper()
	c.Settle()
	c.AssertQuietSince(c.Mark(), nudge...)
}

// AssertQuietSince is AssertQuiet with no time to settle: any write after the mark fails the test.
// Take the mark before a restart, for one.
func (c *Cluster) AssertQuietSince(mark Mark, nudge ...client.Object) {
	c.t.Helper()
	for _, obj := range nudge {
		c.provoke(obj)
	}
	c.Settle()
	if writes := c.WritesSince(mark); len(writes) > 0 {
		c.t.Fatalf("operators wrote at rest:%s", writes)
	}
}

// provoke annotates an object. If it is a running operator's own resource, it waits for that operator's pass:
// one that is still starting would write nothing either.
func (c *Cluster) provoke(obj client.Object) {
	c.t.Helper()
	nudge := func() {
		c.Patch(obj, fmt.Sprintf(`{"metadata": {"annotations": {%q: "%d"}}}`, nudgeAnnotation, time.Now().UnixNano()))
	}
	gvk, _ := c.Client.GroupVersionKindFor(obj) // Patch reports an unknown type.
	if op, served := servedBy[gvk.Kind]; served && c.backend.isRunning(op) {
		c.backend.awaitPass(op, nudge)
	} else {
		nudge()
	}
}

var servedBy = map[string]Operator{"HyperConverged": HCO, "SSP": SSP, "CDI": CDI}
