package cluster

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

const (
	// pageSize keeps a page of the largest objects at a few megabytes.
	pageSize = 500
	// restFactor is how many times longer than it took to read a summary is kept. So a command that waits
	// keeps the API server busy for a tenth of the time at most, however often the objects change.
	restFactor = 9
)

// summary is what is kept of a kind that has too many objects to keep. Its ListMeta is that of the last page.
type summary[T any] struct {
	metav1.ListMeta
	value T
}

// shelf keeps summaries for a while, whatever changes meanwhile.
type shelf struct {
	// restFactor is zero to keep them for good.
	restFactor time.Duration
	// kept holds an answer for each kind. Its time is when it runs out.
	kept sync.Map
}

// KeepingSummaries returns a client that reads the nodes and the machines once, for a command that takes a single look.
func (c *Client) KeepingSummaries() *Client {
	keeping := *c
	keeping.shelf = &shelf{}
	return &keeping
}

func (s *shelf) take(kind kube.Kind) any {
	if s == nil {
		return nil
	}
	stored, _ := s.kept.Load(kind)
	if kept, isKept := stored.(answer); isKept && (s.restFactor == 0 || time.Now().Before(kept.time)) {
		return kept.value
	}
	return nil
}

func (s *shelf) put(kind kube.Kind, value any, took time.Duration) {
	if s != nil {
		s.kept.Store(kind, answer{value: value, time: time.Now().Add(s.restFactor * took)})
	}
}

// summarize reads a summary, or takes it from memory. The result is shared, and must not be changed.
func summarize[T any](c *Client, kind kube.Kind, read func(*summary[T]) error) (T, error) {
	if kept, isKept := c.shelf.take(kind).(T); isKept {
		return kept, nil
	}
	result, err := remember(c.watcher, scope{kind: kind.GroupVersionKind}, "summary", func() (*summary[T], error) {
		result, start := &summary[T]{}, time.Now()
		err := read(result)
		if err == nil {
			c.shelf.put(kind, result.value, time.Since(start))
		}
		return result, nameRequest(err, "list "+kind.CRDName())
	})
	return result.value, err
}

// eachPage lists a built-in kind past the watcher's memory, and holds one page at a time.
func eachPage[L any, List interface {
	*L
	client.ObjectList
}](ctx context.Context, c *Client, last *metav1.ListMeta, visit func(List), opts ...client.ListOption) error {
	for more := true; more; more = last.Continue != "" {
		page := List(new(L))
		if err := c.Client.List(ctx, page, append(opts, client.Limit(pageSize), client.Continue(last.Continue))...); err != nil {
			return err
		}
		last.Continue, last.ResourceVersion = page.GetContinue(), page.GetResourceVersion()
		visit(page)
	}
	return nil
}

// eachCustom is eachPage for a custom kind. It decodes only what T has, and does so while the server is still encoding the page.
// A kind that is not installed has no objects.
func eachCustom[T any](ctx context.Context, c *Client, kind kube.Kind, last *metav1.ListMeta, visit func(*T)) error {
	for more := true; more; more = last.Continue != "" {
		request := c.discovery.RESTClient().Get().AbsPath("apis", kind.Group, kind.Version, kind.Plural)
		body, err := request.Param("limit", strconv.Itoa(pageSize)).Param("continue", last.Continue).Stream(ctx)
		if err != nil {
			return kube.UnlessGone(ctx, c, kind, err)
		}
		var page struct {
			Metadata metav1.ListMeta `json:"metadata"`
			Items    []T             `json:"items"`
		}
		if err := errors.Join(json.UnmarshalRead(body, &page), body.Close()); err != nil {
			return fmt.Errorf("read a page: %w", err)
		}
		*last = page.Metadata
		for i := range page.Items {
			visit(&page.Items[i])
		}
	}
	return nil
}
