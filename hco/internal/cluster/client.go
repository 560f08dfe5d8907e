package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"keelson.dev/shared/kube"
)

// Client is how a command or a hook reaches the API server.
type Client struct {
	client.Client
	// Config is for other clients. Streaming is the same for a request that has no end, such as a watch or a log that is followed.
	Config, Streaming *rest.Config

	discovery discovery.DiscoveryInterface
	// watcher is nil unless reads may be answered from its memory.
	watcher *Watcher
	// shelf is nil unless a summary may be used again.
	shelf *shelf
}

// Connect makes no request.
func Connect(ctx context.Context, config *rest.Config, fieldManager string) (*Client, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return clockTransport{next} })
	c := &Client{Config: config, Streaming: rest.CopyConfig(config)}
	c.Streaming.Timeout = 0

	// Discovery takes no context, and would go on asking a silent server after the command has been told to end.
	bound := rest.CopyConfig(config)
	bound.Wrap(func(next http.RoundTripper) http.RoundTripper { return boundTransport{ctx, next} })
	boundHTTP, err := rest.HTTPClientFor(bound)
	if err != nil {
		return nil, err
	}
	mapper, err := apiutil.NewDynamicRESTMapper(bound, boundHTTP)
	if err != nil {
		return nil, err
	}
	if c.discovery, err = discovery.NewDiscoveryClientForConfigAndClient(bound, boundHTTP); err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	c.Client, err = client.New(config, client.Options{Scheme: scheme, Mapper: mapper, FieldOwner: fieldManager})
	return c, err
}

// boundTransport ends each request with one context.
type boundTransport struct {
	ctx  context.Context
	next http.RoundTripper
}

func (t boundTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	return t.next.RoundTrip(request.WithContext(t.ctx))
}

func (t boundTransport) WrappedRoundTripper() http.RoundTripper { return t.next }

// Get reads one object.
func (c *Client) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	kind, err := c.GroupVersionKindFor(obj)
	if err != nil {
		return err
	}
	read := scope{kind: kind, namespace: key.Namespace, fields: fields.OneTermEqualSelector("metadata.name", key.Name).String()}
	err = c.watcher.read(read, "", obj, func() error { return c.Client.Get(ctx, key, obj, opts...) })
	return nameRequest(err, "get "+kube.Name(kind.Kind, &metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}))
}

// List reads several.
func (c *Client) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	kind, err := c.GroupVersionKindFor(list)
	if err != nil {
		return err
	}
	kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	options := (&client.ListOptions{}).ApplyOptions(opts)
	raw := options.AsListOptions()
	read := scope{kind: kind, namespace: options.Namespace, labels: raw.LabelSelector, fields: raw.FieldSelector}
	err = c.watcher.read(read, fmt.Sprint(raw.Limit, raw.Continue), list, func() error { return c.Client.List(ctx, list, opts...) })
	return nameRequest(err, "list "+kube.KindOf(kind).CRDName())
}

// nameRequest says which request has failed, unless the error does. A server's own fault, such as a 500, names nothing.
func nameRequest(err error, request string) error {
	if err == nil || kube.IsAbsent(err) || apierrors.IsForbidden(err) || GotNoAnswer(err) {
		return err
	}
	return fmt.Errorf("%w (%s)", err, request)
}

// GotNoAnswer reports whether a request failed before the server had answered it.
func GotNoAnswer(err error) bool { return errors.As(err, new(*url.Error)) }

// Serves reports whether the cluster has a kind in that version.
func (c *Client) Serves(kind kube.Kind) (bool, error) {
	_, err := c.mapping(kind.GroupVersionKind)
	if kube.IsAbsent(err) {
		return false, nil
	}
	return err == nil, err
}

func (c *Client) mapping(kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	return remember(c.watcher, scope{}, kind.String(), func() (*meta.RESTMapping, error) {
		return c.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	})
}

// Kinds returns those whose objects can be listed and deleted, by whether they have namespaces.
// With an error, it returns those that discovery could find.
func (c *Client) Kinds() (namespaced, others []kube.Kind, err error) {
	groups, err := remember(c.watcher, scope{}, "kinds", c.discovery.ServerPreferredResources)
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, groups) {
		for _, resource := range group.APIResources {
			kind := kube.Kind{GroupVersionKind: schema.FromAPIVersionAndKind(group.GroupVersion, resource.Kind), Plural: resource.Name}
			switch {
			case slices.Contains([]string{"Event", "Endpoints", "EndpointSlice"}, kind.Kind): // These only mirror other objects.
			case resource.Namespaced:
				namespaced = append(namespaced, kind)
			default:
				others = append(others, kind)
			}
		}
	}
	return namespaced, others, err
}

// KubernetesVersion returns the API server's. Anyone may ask for it, so an error means that the cluster cannot be asked.
func (c *Client) KubernetesVersion() (string, error) {
	info, err := c.discovery.ServerVersion()
	if err != nil {
		return "", nameRequest(err, "get the version of Kubernetes")
	}
	return info.GitVersion, nil
}

// ListMetadata returns that of a kind's objects.
func ListMetadata(ctx context.Context, c client.Reader, kind kube.Kind, opts ...client.ListOption) (all []client.Object, _ error) {
	for obj, err := range kube.Each(ctx, c, kind, opts...) {
		if err != nil {
			return nil, err
		}
		all = append(all, obj)
	}
	return all, nil
}

// KindOf returns the kind that an object states.
func KindOf(obj client.Object) kube.Kind { return kube.KindOf(obj.GetObjectKind().GroupVersionKind()) }

// NameOf describes an object that states its kind.
func NameOf(obj client.Object) string { return kube.Name(KindOf(obj).Kind, obj) }
