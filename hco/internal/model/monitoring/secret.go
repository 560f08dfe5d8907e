package monitoring

import (
	"crypto/rand"
	"regexp"
	"time"

	corev1 "k8s.io/api/core/v1"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/metrics"
)

// usableToken matches a token that is hard to guess, and that arrives in an HTTP header as it was stored.
var usableToken = regexp.MustCompile(`^[[:graph:]]{26,}$`)

func secret(in settings.Input, seen component.Surroundings) (apply.Intent, time.Duration, error) {
	stored := &corev1.Secret{}
	if err := decode.Into(seen.Stored.Object, stored); err != nil {
		return apply.Intent{}, 0, err
	}
	data, due, err := renew(stored.Data, certs.Policy{Hosts: []string{serverName(in.Namespace)}, Lifetime: in.CertLifetime}, seen.Now)
	return apply.Intent{Object: &corev1.Secret{Data: data}, IfVersion: &stored.ResourceVersion}, max(due.Sub(seen.Now), time.Millisecond), err
}

// renew returns what the Secret should hold now, and when to ask again. The token outlasts a rotation of the
// certificate: it has no successor that everybody knows already, so scrapes would fail until Prometheus had reloaded.
func renew(stored certs.Data, policy certs.Policy, now time.Time) (certs.Data, time.Time, error) {
	data, due, err := policy.Rotate(stored, now)
	if err != nil {
		return nil, time.Time{}, err
	}
	if data[metrics.TokenKey] = stored[metrics.TokenKey]; !usableToken.Match(data[metrics.TokenKey]) {
		data[metrics.TokenKey] = []byte(rand.Text())
	}
	return data, due, nil
}
