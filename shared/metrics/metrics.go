// Package metrics serves a program's metrics over TLS, to a scraper that shares a Secret with it and to those
// whom the API server lets read them.
//
// controller-runtime has a filter for the latter too, but it links most of an API server into each operator.
package metrics

import (
	"cmp"
	"crypto/tls"
	"flag"
	"fmt"
	"net/http"
	"time"

	core "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"keelson.dev/shared/certs"
)

const (
	// Port is where a program serves its metrics by default. Its pod calls that port "metrics".
	Port = 8443
	// PodLabel, set to "true", marks the pods to scrape.
	PodLabel = "keelson.dev/metrics"
)

// fallbackLifetime outlasts any process. The key never leaves it.
const fallbackLifetime = 30 * 365 * 24 * time.Hour

// BindFlag adds the flag for the address.
func BindFlag(fs *flag.FlagSet, address *string) {
	fs.StringVar(address, "metrics-bind-address", fmt.Sprintf(":%d", Port), "The address that serves metrics over TLS, or 0 for none.")
}

// ServerOptions returns how to serve on the address, which is "0" for not at all. The certificate and the token are those
// of the Secret [SecretName] in the namespace. While that does not exist, no client can verify the certificate.
func ServerOptions(config *rest.Config, namespace, address string) (server.Options, error) {
	client, err := core.NewForConfig(config)
	if err != nil {
		return server.Options{}, err
	}
	secret := &secretReader{secrets: client.Secrets(namespace), clock: clock.RealClock{}}
	data, _, err := certs.Policy{Hosts: []string{"localhost"}, Lifetime: fallbackLifetime}.Rotate(nil, time.Now())
	if err != nil {
		return server.Options{}, err
	}
	fallback, err := tls.X509KeyPair(data[certs.Certificate], data[certs.Key])
	return server.Options{
		BindAddress: address, SecureServing: true,
		FilterProvider: func(config *rest.Config, httpClient *http.Client) (server.Filter, error) {
			g, err := newGuard(config, httpClient, secret, clock.RealClock{})
			return g.filter, err
		},
		TLSOpts: []func(*tls.Config){func(config *tls.Config) {
			config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
				return cmp.Or(secret.current().certificate, &fallback), nil
			}
		}},
	}, err
}
