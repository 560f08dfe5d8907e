// Package certs issues and rotates self-signed serving certificates, with no moment at which a client
// distrusts a server.
//
// Beside the certificate in use there is always its successor, and the trust bundle holds both of them
// and the predecessor. A rotation therefore changes only what everybody has long trusted, and it does not
// matter whether a server or a client learns of it first.
package certs

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"maps"
	"net"
	"slices"
	"time"

	"k8s.io/client-go/util/keyutil"
)

// The keys in a Secret's data, which are also the names of the files when it is mounted.
const (
	Certificate = "tls.crt"
	Key         = "tls.key"
	Bundle      = "ca.crt"

	nextCertificate = "next.crt"
	nextKey         = "next.key"
)

// InjectAnnotation makes OpenShift write its own CA over ours, in a CRD or a webhook configuration. Upstream sets it.
const InjectAnnotation = "service.beta.openshift.io/inject-cabundle"

// clockSkew is how far a client's clock may be behind ours.
const clockSkew = time.Hour

// Data is the content of a Secret.
type Data = map[string][]byte

// Policy says what certificates are wanted.
type Policy struct {
	// Hosts are DNS names or IP addresses. There is at least one.
	Hosts []string
	// Lifetime is how long a certificate is valid. It waits for a third of that, serves for a third,
	// and the last third is the margin for an operator that is down.
	Lifetime time.Duration
}

// Rotate returns what the Secret should hold now, which is stored itself unless something is due or
// broken, and when to ask again.
func (p Policy) Rotate(stored Data, now time.Time) (Data, time.Time, error) {
	serving, next := p.load(stored[Certificate], stored[Key]), p.load(stored[nextCertificate], stored[nextKey])
	if serving != nil && next != nil && now.Before(p.due(serving, next)) && next.left(now) <= p.Lifetime+clockSkew {
		data := maps.Clone(stored)
		if !bytes.Contains(data[Bundle], serving.certificate) || !bytes.Contains(data[Bundle], next.certificate) {
			data[Bundle] = slices.Concat(serving.certificate, next.certificate)
		}
		return data, p.due(serving, next), nil
	}

	var previous []byte
	if serving != nil {
		previous = serving.certificate
	}
	var err error
	switch {
	case next != nil && next.left(now) > p.Lifetime/6:
		serving = next
	case serving != nil && serving.left(now) > p.Lifetime/6:
		previous = nil // Only the successor is lost.
	default:
		if serving, err = p.issue(now, p.Lifetime*2/3); err != nil {
			return nil, time.Time{}, err
		}
	}
	if next, err = p.issue(now, p.Lifetime); err != nil {
		return nil, time.Time{}, err
	}
	return Data{
		Certificate: serving.certificate, Key: serving.key,
		nextCertificate: next.certificate, nextKey: next.key,
		Bundle: slices.Concat(previous, serving.certificate, next.certificate),
	}, p.due(serving, next), nil
}

// due is when the successor has waited its third, or earlier if an outage has used up the margin.
func (p Policy) due(serving, next *pair) time.Time {
	return slices.MinFunc([]time.Time{next.expiry.Add(-p.Lifetime * 2 / 3), serving.expiry.Add(-p.Lifetime / 12)}, time.Time.Compare)
}

// pair is a certificate and its key, in PEM.
type pair struct {
	certificate, key []byte
	expiry           time.Time
}

func (c *pair) left(now time.Time) time.Duration { return c.expiry.Sub(now) }

// load returns nil for a pair that is missing, damaged or for other hosts.
func (p Policy) load(certificate, key []byte) *pair {
	parsed, err := tls.X509KeyPair(certificate, key)
	if err != nil || slices.ContainsFunc(p.Hosts, func(host string) bool { return parsed.Leaf.VerifyHostname(host) != nil }) {
		return nil
	}
	return &pair{certificate: certificate, key: key, expiry: parsed.Leaf.NotAfter}
}

func (p Policy) issue(now time.Time, lifetime time.Duration) (*pair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{Organization: []string{"Keelson"}},
		NotBefore:   now.Add(-clockSkew),
		NotAfter:    now.Add(lifetime).Truncate(time.Second),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, host := range p.Hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("issue a certificate: %w", err)
	}
	encodedKey, err := keyutil.MarshalPrivateKeyToPEM(key)
	if err != nil {
		return nil, err
	}
	return &pair{certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), key: encodedKey, expiry: template.NotAfter}, nil
}
