package metrics

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	core "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/certs"
	"keelson.dev/shared/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }

// scraper is a ServiceAccount that asks a guarded handler for metrics.
type scraper struct {
	t       *testing.T
	admin   client.Client
	account *corev1.ServiceAccount
	header  string

	guard   guard
	clock   *clocktesting.FakeClock
	traffic *apitest.Traffic
}

func newScraper(t *testing.T) *scraper {
	s := &scraper{t: t, admin: apitest.Client(t, apitest.Config(t)), clock: clocktesting.NewFakeClock(time.Now())}
	s.account = &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: "default", GenerateName: "scraper-"}}
	require.NoError(t, s.admin.Create(t.Context(), s.account))
	request := &authenticationv1.TokenRequest{}
	require.NoError(t, s.admin.SubResource("token").Create(t.Context(), s.account, request))
	s.header = "Bearer " + request.Status.Token

	config, traffic := apitest.Observe(t)
	httpClient, err := rest.HTTPClientFor(config)
	require.NoError(t, err)
	s.guard, err = newGuard(config, httpClient, &secretReader{secrets: core.NewForConfigOrDie(config).Secrets("default"), clock: s.clock}, s.clock)
	require.NoError(t, err)
	s.traffic = traffic
	return s
}

// get returns the answer's status, and how many reviews it took.
func (s *scraper) get(path, header string) (answer [2]int) {
	handler, err := s.guard.filter(logr.Discard(), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("metrics")) }))
	require.NoError(s.t, err)
	req, recorder := httptest.NewRequestWithContext(s.t.Context(), http.MethodGet, path, nil), httptest.NewRecorder()
	req.Header.Set("Authorization", header)
	before := s.traffic.Writes.Load()
	handler.ServeHTTP(recorder, req)
	assert.Equal(s.t, recorder.Code == http.StatusOK, recorder.Body.String() == "metrics")
	return [2]int{recorder.Code, int(s.traffic.Writes.Load() - before)}
}

func (s *scraper) scrape() [2]int { return s.get("/metrics", s.header) }

// awaitServer waits until the API server's own verdict is the status. It goes around the cache.
func (s *scraper) awaitServer(status int) {
	apitest.Eventually(s.t, "RBAC has changed", func() bool {
		got, _ := s.guard.review(s.t.Context(), s.header[len("Bearer "):], "/metrics")
		return got == status
	})
}

func (s *scraper) grant() (binding client.Object) {
	name := metav1.ObjectMeta{Name: s.account.Name}
	require.NoError(s.t, s.admin.Create(s.t.Context(), &rbacv1.ClusterRole{
		ObjectMeta: name, Rules: []rbacv1.PolicyRule{{Verbs: []string{"get"}, NonResourceURLs: []string{"/metrics"}}},
	}))
	binding = &rbacv1.ClusterRoleBinding{
		ObjectMeta: name, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: name.Name},
		Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: s.account.Namespace, Name: name.Name}},
	}
	require.NoError(s.t, s.admin.Create(s.t.Context(), binding))
	s.awaitServer(http.StatusOK)
	return binding
}

func TestVerdictsAreRememberedForAWhile(t *testing.T) {
	s := newScraper(t)
	assert.Equal(t, [2]int{http.StatusForbidden, 2}, s.scrape())
	binding := s.grant()
	assert.Equal(t, [2]int{http.StatusForbidden, 0}, s.scrape())

	s.clock.Step(deniedTTL + time.Second)
	assert.Equal(t, [2]int{http.StatusOK, 2}, s.scrape())
	assert.Equal(t, [2]int{http.StatusForbidden, 2}, s.get("/other", s.header), "a verdict is about one path")
	assert.Equal(t, [2]int{http.StatusUnauthorized, 1}, s.get("/metrics", "Bearer wrong"), "a verdict is about one token")

	require.NoError(t, s.admin.Delete(t.Context(), binding))
	s.awaitServer(http.StatusForbidden)
	s.clock.Step(allowedTTL - time.Second)
	assert.Equal(t, [2]int{http.StatusOK, 0}, s.scrape())
	s.clock.Step(2 * time.Second)
	assert.Equal(t, [2]int{http.StatusForbidden, 2}, s.scrape())
}

func TestARequestWithoutATokenCostsNoReview(t *testing.T) {
	s := newScraper(t)
	for _, header := range []string{"", "Bearer", "Bearer ", "Basic YTpi"} {
		assert.Equal(t, [2]int{http.StatusUnauthorized, 0}, s.get("/metrics", header), header)
	}
}

func TestAFailedReviewIsNotRemembered(t *testing.T) {
	s := newScraper(t)
	s.grant()
	s.traffic.Before(func(*http.Request) error { return errors.New("no connection") })
	assert.Equal(t, [2]int{http.StatusServiceUnavailable, 1}, s.scrape())
	s.traffic.Before(func(*http.Request) error { return nil })
	assert.Equal(t, [2]int{http.StatusOK, 2}, s.scrape())
}

func TestWrongTokensDoNotPushOutAScraper(t *testing.T) {
	s := newScraper(t)
	s.grant()
	require.Equal(t, [2]int{http.StatusOK, 2}, s.scrape())
	for i := range maxVerdicts + 1 {
		require.Equal(t, [2]int{http.StatusUnauthorized, 1}, s.get("/metrics", fmt.Sprint("Bearer wrong", i)))
	}
	assert.Len(t, s.guard.denied.Keys(), maxVerdicts)
	assert.Equal(t, [2]int{http.StatusOK, 0}, s.scrape())
}

func TestTheSharedSecretIsFollowed(t *testing.T) {
	s := newScraper(t)
	scrapeLater := func(token string) [2]int {
		s.clock.Step(credentialsTTL)
		return s.get("/metrics", "Bearer "+token)
	}
	hasCertificate := func() bool { return s.guard.secret.current().certificate != nil }
	assert.Equal(t, [2]int{http.StatusUnauthorized, 1}, scrapeLater("first"))
	assert.False(t, hasCertificate())

	data, _, err := certs.Policy{Hosts: []string{"host"}, Lifetime: time.Hour}.Rotate(nil, time.Now())
	require.NoError(t, err)
	data[TokenKey] = []byte("first")
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: SecretName}, Data: data}
	require.NoError(t, s.admin.Create(t.Context(), secret))
	assert.False(t, hasCertificate(), "a client cannot cause a read at will")
	assert.Equal(t, [2]int{http.StatusOK, 0}, scrapeLater("first"), "an earlier denial does not count")
	assert.True(t, hasCertificate())

	s.traffic.Before(func(*http.Request) error { return errors.New("no connection") })
	assert.Equal(t, [2]int{http.StatusOK, 0}, scrapeLater("first"), "a scrape needs no API server")
	assert.True(t, hasCertificate())
	s.traffic.Before(func(*http.Request) error { return nil })

	secret.Data = certs.Data{TokenKey: []byte("second"), certs.Certificate: []byte("damaged")}
	require.NoError(t, s.admin.Update(t.Context(), secret))
	assert.Equal(t, http.StatusUnauthorized, scrapeLater("first")[0])
	assert.Equal(t, http.StatusOK, scrapeLater("second")[0])
	assert.False(t, hasCertificate())

	require.NoError(t, s.admin.Delete(t.Context(), secret))
	assert.Equal(t, http.StatusUnauthorized, scrapeLater("second")[0])
}
