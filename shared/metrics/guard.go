package metrics

import (
	"context"
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	authentication "k8s.io/client-go/kubernetes/typed/authentication/v1"
	authorization "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
)

const (
	// allowedTTL spans several scrapes. It is also how long access outlasts its withdrawal.
	allowedTTL = 2 * time.Minute
	// deniedTTL is short, so that a repair of RBAC shows at the next scrape.
	deniedTTL = 10 * time.Second
	// maxVerdicts bounds each cache. A cluster has only a few scrapers.
	maxVerdicts = 32
)

// guard admits the token of the shared Secret, and those whom the API server lets read the path.
type guard struct {
	secret *secretReader
	tokens authentication.TokenReviewInterface
	access authorization.SubjectAccessReviewInterface
	// Denials have a cache of their own, so that wrong tokens cannot push a scraper out.
	allowed, denied *cache.LRUExpireCache
}

func newGuard(config *rest.Config, httpClient *http.Client, secret *secretReader, now cache.Clock) (guard, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Burst = 5, 20 // Anyone who reaches the port can cause a review.
	authn, err := authentication.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return guard{}, err
	}
	authz, err := authorization.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return guard{}, err
	}
	return guard{
		secret: secret, tokens: authn.TokenReviews(), access: authz.SubjectAccessReviews(),
		allowed: cache.NewLRUExpireCacheWithClock(maxVerdicts, now), denied: cache.NewLRUExpireCacheWithClock(maxVerdicts, now),
	}, nil
}

func (g guard) filter(log logr.Logger, next http.Handler) (http.Handler, error) {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		status, err := g.check(req.Context(), req.Header.Get("Authorization"), req.URL.Path)
		if err != nil {
			log.Error(err, "Cannot tell who asks for the metrics")
		}
		if status != http.StatusOK {
			http.Error(w, http.StatusText(status), status)
			return
		}
		next.ServeHTTP(w, req)
	}), nil
}

// check returns the HTTP status that a request deserves.
func (g guard) check(ctx context.Context, header, path string) (int, error) {
	scheme, token, _ := strings.Cut(header, " ")
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return http.StatusUnauthorized, nil
	}
	if g.secret.current().accepts(token) {
		return http.StatusOK, nil
	}
	// Hashes have a fixed size, and keep no token in memory.
	key := [2][sha256.Size]byte{sha256.Sum256([]byte(token)), sha256.Sum256([]byte(path))}
	if _, known := g.allowed.Get(key); known {
		return http.StatusOK, nil
	}
	if status, known := g.denied.Get(key); known {
		return status.(int), nil
	}

	status, err := g.review(ctx, token, path)
	switch {
	case err != nil:
	case status == http.StatusOK:
		g.allowed.Add(key, status, allowedTTL)
	default:
		g.denied.Add(key, status, deniedTTL)
	}
	return status, err
}

// review asks the API server whose the token is, and whether they may read the path.
func (g guard) review(ctx context.Context, token, path string) (int, error) {
	identity, err := g.tokens.Create(ctx, &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}, metav1.CreateOptions{})
	if err != nil {
		return http.StatusServiceUnavailable, err
	}
	if !identity.Status.Authenticated {
		return http.StatusUnauthorized, nil
	}

	user, extra := identity.Status.User, map[string]authorizationv1.ExtraValue{}
	for key, values := range user.Extra {
		extra[key] = authorizationv1.ExtraValue(values)
	}
	verdict, err := g.access.Create(ctx, &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: extra,
		NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: "get", Path: path},
	}}, metav1.CreateOptions{})
	switch {
	case err != nil:
		return http.StatusServiceUnavailable, err
	case !verdict.Status.Allowed:
		return http.StatusForbidden, nil
	}
	return http.StatusOK, nil
}
