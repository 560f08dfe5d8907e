// Package faults is a proxy that stands between an operator and the real API server, and breaks things on request.
package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Fault is what becomes of a write.
type Fault string

// The faults. The first three refuse a write, and all others let it through.
const (
	Conflict        Fault = "conflict"
	TooManyRequests Fault = "429"
	ServerError     Fault = "500"

	None      Fault = ""
	LostReply Fault = "lost reply"
	// Crash lets nothing more through until Revive, so the operator ends exactly after this write.
	Crash Fault = "crash"
	// CutWatches ends all open watches first, and lets none open for a while, so that they miss what the write causes.
	CutWatches Fault = "cut watches"
	// ExpireWatches also refuses to resume them, as after a compaction.
	ExpireWatches Fault = "expired watches"
)

// outage is how long cut watches stay down.
const outage = 2 * time.Second

// Write is a request that would change something.
type Write struct {
	Method, Path string
	Body         []byte
}

// Proxy serves one operator, over plain HTTP on loopback.
type Proxy struct {
	URL string

	server   *httptest.Server
	upstream *httputil.ReverseProxy
	crashed  atomic.Bool
	delay    atomic.Int64
	slowness atomic.Int64
	heldBack atomic.Int64

	mu      sync.Mutex
	decide  func(Write) Fault
	unread  string            // a path
	hidden  string            // a resource
	before  map[string]func() // by path
	watches map[*http.Request]context.CancelFunc
	expired map[string]bool // by watchKey
	cutAt   time.Time
}

// Start returns a proxy that passes everything on, as the user of config.
func Start(config *rest.Config) (*Proxy, error) {
	target, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	p := &Proxy{before: map[string]func(){}, watches: map[*http.Request]context.CancelFunc{}, expired: map[string]bool{}}
	p.upstream = &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: transport, FlushInterval: -1,
		ErrorLog: log.New(io.Discard, "", 0),
		ModifyResponse: func(response *http.Response) error {
			if isWatch(response.Request) {
				response.Body = delayed{response.Body, p}
			}
			return nil
		},
	}
	p.server = httptest.NewServer(http.HandlerFunc(p.serve))
	p.URL = p.server.URL
	return p, nil
}

// WriteKubeconfig writes one that leads to the proxy.
func (p *Proxy) WriteKubeconfig(path string) error {
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{"proxy": {Server: p.URL}},
		Contexts: map[string]*clientcmdapi.Context{"proxy": {Cluster: "proxy"}}, CurrentContext: "proxy",
	}, path)
}

// Close ends every connection.
func (p *Proxy) Close() {
	p.server.CloseClientConnections()
	p.server.Close()
}

// OnWrite sets who decides on each write from now on. It is asked about one at a time.
func (p *Proxy) OnWrite(decide func(Write) Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.decide = decide
}

// AnyPath makes [Proxy.FailReads] strike every read.
const AnyPath = "*"

// FailReads answers each read of a path with a server error, until it is given another.
func (p *Proxy) FailReads(path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unread = path
}

func (p *Proxy) refusesRead(req *http.Request) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unread == req.URL.Path || p.unread == AnyPath
}

// Hide answers each request for a resource with a server error, watches too, until it is given another.
func (p *Proxy) Hide(resource string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hidden = resource
}

func (p *Proxy) hides(req *http.Request) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hidden != "" && strings.Contains(req.URL.Path, "/"+p.hidden)
}

// HoldRead stops the next read of a path, which closes held, until release is called.
func (p *Proxy) HoldRead(path string) (held <-chan struct{}, release func()) {
	arrived, released := make(chan struct{}), make(chan struct{})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.before[path] = func() {
		close(arrived)
		<-released
	}
	return arrived, sync.OnceFunc(func() { close(released) })
}

func (p *Proxy) serveRead(w http.ResponseWriter, req *http.Request) {
	p.mu.Lock()
	wait := p.before[req.URL.Path]
	delete(p.before, req.URL.Path)
	p.mu.Unlock()
	if wait != nil {
		wait()
	}
	slowness := time.Duration(p.slowness.Load())
	if slowness == 0 {
		p.upstream.ServeHTTP(w, req)
		return
	}
	answer := httptest.NewRecorder()
	p.upstream.ServeHTTP(answer, req)
	time.Sleep(slowness)
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // The operator may have gone.
}

// DelayReads holds back the answer to each read, which may be stale by the time that it arrives.
func (p *Proxy) DelayReads(d time.Duration) { p.slowness.Store(int64(d)) }

// DelayWatches holds back what each watch delivers.
func (p *Proxy) DelayWatches(d time.Duration) { p.delay.Store(int64(d)) }

// HeldBack counts the deliveries of watches that have been delayed.
func (p *Proxy) HeldBack() int64 { return p.heldBack.Load() }

// Crashed reports whether the operator is now to be killed.
func (p *Proxy) Crashed() bool { return p.crashed.Load() }

// Revive serves the killed operator's successor.
func (p *Proxy) Revive() { p.crashed.Store(false) }

func (p *Proxy) serve(w http.ResponseWriter, req *http.Request) {
	switch {
	case p.Crashed():
		panic(http.ErrAbortHandler)
	case p.hides(req):
		refuse(w, apierrors.NewInternalError(injected{}))
	case isWatch(req):
		p.serveWatch(w, req)
	case strings.Contains(req.URL.Path, "/leases"): // A leader that loses its Lease exits, and Crash covers that.
		p.upstream.ServeHTTP(w, req)
	case req.Method == http.MethodGet && p.refusesRead(req):
		refuse(w, apierrors.NewInternalError(injected{}))
	case req.Method == http.MethodGet:
		p.serveRead(w, req)
	default:
		p.serveWrite(w, req)
	}
}

func (p *Proxy) serveWrite(w http.ResponseWriter, req *http.Request) {
	body, err := io.ReadAll(req.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	req.Body = io.NopCloser(bytes.NewReader(body))

	switch fault := p.faultFor(Write{Method: req.Method, Path: req.URL.Path, Body: body}); fault {
	case Conflict:
		refuse(w, apierrors.NewConflict(schema.GroupResource{}, "", injected{}))
	case TooManyRequests:
		refuse(w, apierrors.NewTooManyRequests(injected{}.Error(), 0)) // With a delay, the client would retry unseen.
	case ServerError:
		refuse(w, apierrors.NewInternalError(injected{}))
	case LostReply, Crash:
		p.upstream.ServeHTTP(httptest.NewRecorder(), req.WithContext(context.WithoutCancel(req.Context())))
		panic(http.ErrAbortHandler)
	default:
		p.upstream.ServeHTTP(w, req)
	}
}

func (p *Proxy) faultFor(write Write) Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.decide == nil {
		return None
	}
	fault := p.decide(write)
	if fault == Crash {
		p.crashed.Store(true)
	}
	if fault == CutWatches || fault == ExpireWatches {
		p.cutAt = time.Now()
		for req, cut := range p.watches {
			p.expired[watchKey(req)] = fault == ExpireWatches
			cut()
		}
	}
	return fault
}

func (p *Proxy) serveWatch(w http.ResponseWriter, req *http.Request) {
	ctx, cut := context.WithCancel(req.Context())
	defer cut()

	p.mu.Lock()
	if time.Since(p.cutAt) < outage {
		p.mu.Unlock()
		refuse(w, apierrors.NewServiceUnavailable(injected{}.Error()))
		return
	}
	expired := p.expired[watchKey(req)]
	delete(p.expired, watchKey(req))
	p.watches[req] = cut
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.watches, req)
	}()

	if expired {
		refuse(w, apierrors.NewResourceExpired(injected{}.Error()))
		return
	}
	p.upstream.ServeHTTP(w, req.WithContext(ctx))
}

func isWatch(req *http.Request) bool { return req.URL.Query().Get("watch") == "true" }

func watchKey(req *http.Request) string {
	return req.URL.Path + "?" + req.URL.Query().Get("fieldSelector")
}

func refuse(w http.ResponseWriter, err *apierrors.StatusError) {
	status := err.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(w).Encode(status) // The operator may have gone.
}

type injected struct{}

func (injected) Error() string { return "an injected fault" }

type delayed struct {
	io.ReadCloser
	proxy *Proxy
}

func (d delayed) Read(buffer []byte) (int, error) {
	n, err := d.ReadCloser.Read(buffer)
	if delay := time.Duration(d.proxy.delay.Load()); delay > 0 && n > 0 {
		d.proxy.heldBack.Add(1)
		time.Sleep(delay)
	}
	return n, err
}
