package cluster

import (
	"context"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

const (
	// pageSize keeps a page of the largest objects at a few megabytes.
	pageSize = 500
	// listTimeout is the longest that an API server spends on a request.
	listTimeout = time.Minute
	// restFactor is how many times longer than it took to read a summary is kept. So a command that waits
	// keeps the API server busy for a tenth of the time at most, however often the objects change.
	restFactor = 9
)

// summary is what is kept of a kind that has too many objects to keep. Its ListMeta says where a watch can begin.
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

// eachCustom lists a custom kind from the API server's cache, and holds one object at a time, of which it decodes only what T has.
// It asks for no pages: a server that has to fetch those from etcd takes four times as long. A kind that is not installed has no objects.
func eachCustom[T any](ctx context.Context, c *Client, kind kube.Kind, meta *metav1.ListMeta, visit func(*T)) error {
	config := rest.CopyConfig(c.Streaming)
	config.Timeout = listTimeout
	api, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return err
	}
	body, err := api.RESTClient().Get().AbsPath("apis", kind.Group, kind.Version, kind.Plural).Param("resourceVersion", "0").Stream(ctx)
	if err != nil {
		return kube.UnlessGone(ctx, c, kind, err)
	}
	defer body.Close()
	return json.UnmarshalRead(body, &struct {
		Metadata *metav1.ListMeta `json:"metadata"`
		Items    visitor[T]       `json:"items"`
	}{meta, visitor[T]{visit}})
}

// visitor decodes an array without keeping it.
type visitor[T any] struct{ visit func(*T) }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (v *visitor[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if start, err := decoder.ReadToken(); err != nil || start.Kind() != '[' {
		return err
	}
	for decoder.PeekKind() != ']' {
		item := new(T)
		if err := json.UnmarshalDecode(decoder, item); err != nil {
			return err
		}
		v.visit(item)
	}
	_, err := decoder.ReadToken()
	return err
}
