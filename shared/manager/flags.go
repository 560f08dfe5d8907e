package manager

import (
	"cmp"
	"flag"
	"os"
	"time"

	"go.uber.org/zap/zapcore"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/metrics"
	"keelson.dev/shared/timing"
)

// minCertLifetime keeps rotation from spinning: a certificate counts in whole seconds.
const minCertLifetime = 12 * time.Second

// Webhooks says how to serve admission webhooks.
type Webhooks struct {
	// Port is zero if they are off.
	Port         int
	Host         string
	CertDir      string
	CertLifetime time.Duration
}

// flags are the settings that all operators share.
type flags struct {
	namespace      string
	probeAddress   string
	metricsAddress string
	webhooks       Webhooks
	timings        timing.Timings
	printVersion   bool

	leaderElect                               bool
	leaseDuration, renewDeadline, retryPeriod time.Duration

	zap zap.Options
}

func (f *flags) bind(fs *flag.FlagSet) {
	config.RegisterFlags(fs)
	fs.StringVar(&f.namespace, "namespace", cmp.Or(os.Getenv("OPERATOR_NAMESPACE"), kube.DefaultNamespace),
		"The namespace that the operator runs in. $OPERATOR_NAMESPACE sets the default.")
	fs.StringVar(&f.probeAddress, "health-probe-bind-address", ":8081", "The address that serves /healthz and /readyz.")
	metrics.BindFlag(fs, &f.metricsAddress)
	fs.IntVar(&f.webhooks.Port, "webhook-port", 9443, "The port that serves admission webhooks, or 0 for none.")
	fs.StringVar(&f.webhooks.Host, "webhook-host", "", "The address that serves admission webhooks, if not every one.")
	fs.StringVar(&f.webhooks.CertDir, "webhook-cert-dir", "/tmp/k8s-webhook-server/serving-certs",
		"A folder with tls.crt, tls.key and optionally ca.crt. While it has none, the operator issues its own.")
	fs.DurationVar(&f.webhooks.CertLifetime, "webhook-cert-lifetime", 365*24*time.Hour,
		"How long a self-issued certificate is valid. A new one takes over every third of that.")
	f.timings = timing.Default()
	fs.Var(&f.timings, "timings", "For tests: other waits than the usual, such as MaxRetry=1s,Recheck=2s. The names may change in any release.")
	fs.BoolVar(&f.printVersion, "version", false, "Print the version and exit.")

	fs.BoolVar(&f.leaderElect, "leader-elect", true, "Write only while holding a Lease, so that several replicas can run.")
	fs.DurationVar(&f.leaseDuration, "leader-elect-lease-duration", 15*time.Second,
		"How long a standby waits before it takes over from a silent leader.")
	fs.DurationVar(&f.renewDeadline, "leader-elect-renew-deadline", 10*time.Second,
		"How long the leader tries to renew its Lease before it exits. Must be shorter than the lease.")
	fs.DurationVar(&f.retryPeriod, "leader-elect-retry-period", 2*time.Second, "The time between attempts on the Lease.")

	// An error from the API server is routine here, and a stack trace would only bury it.
	f.zap = zap.Options{StacktraceLevel: zapcore.PanicLevel, TimeEncoder: zapcore.RFC3339NanoTimeEncoder}
	f.zap.BindFlags(fs)
}
