// Package logs reads the stack's events and the logs of its containers, as text that is safe to print.
package logs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
)

// Event is also the schema of -o json. All its text is safe to print.
type Event struct {
	// Time is when it last happened.
	Time    time.Time `json:"time"`
	Type    string    `json:"type"`
	Reason  string    `json:"reason"`
	Object  string    `json:"object"`
	Message string    `json:"message"`
	Count   int32     `json:"count"`
	From    string    `json:"from,omitempty"`
	// UID tells an event from one that is just like it.
	UID types.UID `json:"-"`
}

// Events returns the events of the namespaces and of the components that have none, oldest first.
// It also returns the errors of the namespaces that it could not read.
func Events(ctx context.Context, live client.Reader, namespaces []string) (all []Event, gaps []error) {
	add := func(namespace string, wanted func(kind string) bool, opts ...client.ListOption) {
		var list corev1.EventList
		if err := live.List(ctx, &list, append(opts, client.InNamespace(namespace))...); err != nil {
			gaps = append(gaps, fmt.Errorf("list the events in %s: %w", namespace, err))
		}
		for _, event := range list.Items {
			if wanted(event.InvolvedObject.Kind) {
				all = append(all, summarize(event))
			}
		}
	}
	for _, namespace := range namespaces {
		add(namespace, func(string) bool { return true })
	}
	// Kubernetes keeps the events of objects without a namespace in the default one.
	if !slices.Contains(namespaces, metav1.NamespaceDefault) {
		add(metav1.NamespaceDefault, isComponent, client.MatchingFields{"involvedObject.namespace": ""})
	}
	slices.SortStableFunc(all, func(a, b Event) int { return a.Time.Compare(b.Time) })
	return all, gaps
}

func isComponent(kind string) bool {
	return slices.ContainsFunc(component.All, func(c component.Component) bool { return c.Kind == kind })
}

// summarize reads an event of either API: the newer one has its time and count in other fields.
func summarize(event corev1.Event) Event {
	series, about := api.OrZero(event.Series), event.InvolvedObject
	return Event{
		Time:    cmp.Or(series.LastObservedTime.Time, event.LastTimestamp.Time, event.EventTime.Time, event.CreationTimestamp.Time).UTC(),
		Type:    terminal.Text(event.Type),
		Reason:  terminal.Text(event.Reason),
		Object:  terminal.Text(kube.Name(about.Kind, &metav1.ObjectMeta{Namespace: about.Namespace, Name: about.Name})),
		Message: terminal.Text(strings.TrimSpace(event.Message)),
		Count:   max(series.Count, event.Count, 1),
		From:    terminal.Text(cmp.Or(event.ReportingController, event.Source.Component)),
		UID:     event.UID,
	}
}

// EventsText gives each event a line.
func EventsText(events []Event, paint terminal.Painter) string {
	var out strings.Builder
	for _, e := range events {
		eventType, repeats := fmt.Sprintf("%-7s", e.Type), ""
		if e.Type == corev1.EventTypeWarning {
			eventType = paint(terminal.Red, eventType)
		}
		if e.Count > 1 {
			repeats = fmt.Sprintf(" (%d times)", e.Count)
		}
		fmt.Fprintf(&out, "%s  %s  %s  %s: %s%s\n", e.Time.Format(time.RFC3339), eventType, e.Object, paint(terminal.Bold, e.Reason), e.Message, repeats)
	}
	return out.String()
}
