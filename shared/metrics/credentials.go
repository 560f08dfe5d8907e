package metrics

import (
	"context"
	"crypto/subtle"
	"crypto/tls"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	core "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/shared/certs"
)

const (
	// SecretName names the Secret that a scraper shares with the programs of one namespace. It holds their
	// certificate under the keys of the package certs, and the scraper's token. hco-operator writes it.
	SecretName = "keelson-monitoring"
	// TokenKey is where that Secret has the token, which is good for the metrics and nothing else.
	TokenKey = "token"
)

const (
	// credentialsTTL limits the reads that those who reach the port can cause.
	credentialsTTL = 2 * time.Second
	// readTimeout leaves a scrape time to succeed while the API server hangs.
	readTimeout = 2 * time.Second
)

// credentials are the content of the shared Secret. The zero value has no certificate, and accepts no token.
type credentials struct {
	certificate *tls.Certificate
	token       []byte
}

func (c credentials) accepts(token string) bool {
	return len(c.token) > 0 && subtle.ConstantTimeCompare(c.token, []byte(token)) == 1
}

// secretReader reads the shared Secret when a client connects, so a program that nobody scrapes sends no request.
type secretReader struct {
	// secrets is nil for a program that shares no Secret.
	secrets core.SecretInterface
	clock   clock.PassiveClock

	mu     sync.Mutex
	last   credentials
	readAt time.Time
}

// current returns the last known credentials while the API server does not answer, since metrics matter most then.
func (r *secretReader) current() credentials {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.secrets == nil || r.clock.Since(r.readAt) < credentialsTTL {
		return r.last
	}
	if read, err := r.read(); err != nil {
		log.Log.Error(err, "Cannot read the certificate and the token for the metrics", "secret", SecretName)
	} else {
		r.last = read
	}
	r.readAt = r.clock.Now()
	return r.last
}

// read does not use a client's context, because the result serves other clients too.
func (r *secretReader) read() (credentials, error) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	secret, err := r.secrets.Get(ctx, SecretName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return credentials{}, nil
	} else if err != nil {
		return credentials{}, err
	}
	read := credentials{token: secret.Data[TokenKey]}
	// A damaged certificate counts as none, and must not keep a withdrawn token alive.
	if certificate, err := tls.X509KeyPair(secret.Data[certs.Certificate], secret.Data[certs.Key]); err == nil {
		read.certificate = &certificate
	}
	return read, nil
}
