package cache

import (
	"bufio"
	"context"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"keelson.dev/shared/kube"
)

// pageSize bounds the memory that a list takes.
const pageSize = 250

// item is an object on its way through the reflector, which looks only at its key and version.
// The JSON is kept as it came, since decoding it would be most of an operator's work.
type item struct {
	metav1.PartialObjectMetadata
	object *Object
}

func (s Scope) newItem(content jsontext.Value) (*item, error) {
	var metadata metav1.PartialObjectMetadata
	if err := json.Unmarshal(content, &metadata); err != nil {
		return nil, err
	}
	obj := newObject(&metadata, content, s.Keep == Whole)
	var err error
	switch s.Keep {
	case Metadata:
		obj, err = encode(&metadata, false)
	case summaries:
		obj.summary = (*s.summarize)(obj)
		obj.content = nil
	}
	key := metav1.ObjectMeta{Namespace: metadata.Namespace, Name: metadata.Name, ResourceVersion: metadata.ResourceVersion}
	return &item{metav1.PartialObjectMetadata{ObjectMeta: key}, obj}, err
}

// listPage returns only the present version for a scope that keeps nothing.
func (c *Cache) listPage(ctx context.Context, scope Scope, options metav1.ListOptions) (runtime.Object, error) {
	if scope.Keep == Nothing {
		options.Limit = 1
	}
	body, err := c.open(ctx, scope, options, "PartialObjectMetadataList")
	if err != nil {
		return nil, err
	}
	defer body.Close()
	var list struct {
		Metadata metav1.ListMeta  `json:"metadata"`
		Items    []jsontext.Value `json:"items"`
	}
	if err := json.UnmarshalRead(body, &list); err != nil {
		return nil, err
	}
	if scope.Keep == Nothing {
		list.Items, list.Metadata.Continue = nil, ""
	}
	page := &internalversion.List{ListMeta: list.Metadata}
	for _, content := range list.Items {
		listed, err := scope.newItem(content)
		if err != nil {
			return nil, err
		}
		page.Items = append(page.Items, listed)
	}
	return page, nil
}

func (c *Cache) openWatch(ctx context.Context, scope Scope, options metav1.ListOptions) (watch.Interface, error) {
	options.Watch = true
	body, err := c.open(ctx, scope, options, "PartialObjectMetadata")
	if err != nil {
		return nil, err
	}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcher(&eventDecoder{scope: scope, body: body, lines: bufio.NewReader(body)}, reporter), nil
}

// open leaves retries to the reflector. The client's own would sleep for a second after a 429.
func (c *Cache) open(ctx context.Context, scope Scope, options metav1.ListOptions, metadataKind string) (io.ReadCloser, error) {
	options.LabelSelector = scope.Labels
	if scope.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, scope.Name).String()
	}
	request := at(c.rest.Get(), scope.Kind, scope.Namespace).MaxRetries(0)
	request.SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
	if scope.Keep == Metadata || scope.Keep == Nothing {
		request.SetHeader("Accept", "application/json;as="+metadataKind+";g=meta.k8s.io;v=v1,application/json")
	}
	return request.Stream(ctx)
}

// at points a request at the objects of a kind in a namespace, or in all.
func at(request *rest.Request, kind kube.Kind, namespace string) *rest.Request {
	root := "/apis"
	if kind.Group == "" {
		root = "/api"
	}
	return request.AbsPath(root, kind.Group, kind.Version).NamespaceIfScoped(namespace, namespace != "").Resource(kind.Plural)
}

// eventDecoder implements watch.Decoder. The API server puts each event on a line. A JSON decoder would keep a buffer as large as the largest.
type eventDecoder struct {
	scope Scope
	body  io.Closer
	lines *bufio.Reader
}

func (d *eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType `json:"type"`
		Object jsontext.Value  `json:"object"`
	}
	line, _ := d.lines.ReadBytes('\n')
	if json.Unmarshal(line, &event) != nil {
		return "", nil, io.EOF // However the stream has ended, a list follows.
	}
	var obj runtime.Object
	switch event.Type {
	case watch.Error:
		obj = &metav1.Status{}
	case watch.Bookmark:
		obj = &metav1.PartialObjectMetadata{}
	default:
		changed, err := d.scope.newItem(event.Object)
		return event.Type, changed, err
	}
	return event.Type, obj, json.Unmarshal(event.Object, obj)
}

func (d *eventDecoder) Close() { d.body.Close() }
