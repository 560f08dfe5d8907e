// Package validator is the template validator: the admission webhooks that hold VirtualMachines to their rules,
// and keep the templates that those rules come from.
package validator

import (
	"cmp"
	"context"
	"crypto/tls"
	"flag"
	"fmt"
	"os"

	"go.uber.org/zap/zapcore"
	"golang.org/x/sync/semaphore"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/metadata"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/metrics"
)

const (
	// Command is the first argument that makes ssp-operator run as the validator.
	Command = "template-validator"
	// NamespaceEnv names the namespace that the validator runs in. It is no flag, since an older image would refuse that.
	NamespaceEnv = "OPERATOR_NAMESPACE"
	// VirtualMachinePath serves the creation and update of VirtualMachines.
	VirtualMachinePath = "/virtualmachine-validate"
	// TemplatePath serves the deletion of Templates.
	TemplatePath = "/template-validate"
)

type flags struct {
	webhook                      webhook.Options
	probeAddress, metricsAddress string
	tlsMinVersion, tlsCiphers    string
	zap                          zap.Options
}

func (f *flags) bind(fs *flag.FlagSet) {
	config.RegisterFlags(fs)
	fs.IntVar(&f.webhook.Port, "webhook-port", 9443, "The port that serves the webhooks.")
	fs.StringVar(&f.webhook.Host, "webhook-host", "", "The address that serves the webhooks, if not every one.")
	fs.StringVar(&f.webhook.CertDir, "webhook-cert-dir", "/tmp/k8s-webhook-server/serving-certs",
		"A folder with tls.crt and tls.key. They are read again when they change.")
	fs.StringVar(&f.probeAddress, "health-probe-bind-address", ":8081", "The address that serves /healthz and /readyz.")
	metrics.BindFlag(fs, &f.metricsAddress)
	fs.StringVar(&f.tlsMinVersion, "tls-min-version", "VersionTLS12", "The oldest TLS version, from VersionTLS10 to VersionTLS13.")
	fs.StringVar(&f.tlsCiphers, "tls-ciphers", "",
		"Comma-separated OpenSSL or IANA names of the ciphers for TLS 1.2 and older. Those that Go lacks are ignored.")

	f.zap = zap.Options{StacktraceLevel: zapcore.PanicLevel, TimeEncoder: zapcore.RFC3339NanoTimeEncoder}
	f.zap.BindFlags(fs)
}

// Main runs the validator with the arguments after [Command] until it is signalled, and exits the process if it fails.
func Main(args []string) {
	var f flags
	fs := flag.NewFlagSet(Command, flag.ExitOnError)
	f.bind(fs)
	_ = fs.Parse(args) // Exits by itself on an error.
	if fs.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "%s takes only flags, but got %q\n", Command, fs.Arg(0))
		os.Exit(2)
	}

	logger := zap.New(zap.UseFlagOptions(&f.zap))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)
	if err := run(ctrl.SetupSignalHandler(), f); err != nil {
		logger.Error(err, "Stopped")
		os.Exit(1)
	}
}

func run(ctx context.Context, f flags) error {
	minVersion, err := tlsVersion(f.tlsMinVersion)
	if err != nil {
		return err
	}
	ciphers := cipherSuites(f.tlsCiphers)
	if f.tlsCiphers != "" && ciphers == nil {
		ctrl.Log.Info("None of the ciphers can be chosen in Go, so its defaults apply", "ciphers", f.tlsCiphers)
	}
	f.webhook.TLSOpts = []func(*tls.Config){func(c *tls.Config) {
		c.MinVersion, c.CipherSuites = minVersion, ciphers
		c.NextProtos = []string{"http/1.1"} // HTTP/2 forbids some of the ciphers that may be chosen.
	}}

	restConfig, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("load the kubeconfig: %w", err)
	}
	restConfig.UserAgent = Command
	client, err := metadata.NewForConfig(restConfig)
	if err != nil {
		return fmt.Errorf("create the client: %w", err)
	}
	metricsOptions, err := metrics.ServerOptions(restConfig, cmp.Or(os.Getenv(NamespaceEnv), kube.DefaultNamespace), f.metricsAddress)
	if err != nil {
		return err
	}
	metricsOptions.TLSOpts = append(metricsOptions.TLSOpts, f.webhook.TLSOpts...)
	mgr, err := ctrl.NewManager(restConfig, ctrl.Options{
		Scheme:                 runtime.NewScheme(),
		WebhookServer:          webhook.NewServer(f.webhook),
		HealthProbeBindAddress: f.probeAddress,
		Metrics:                metricsOptions,
	})
	if err != nil {
		return fmt.Errorf("create the manager: %w", err)
	}

	c, server := cluster{client, newTurns()}, mgr.GetWebhookServer()
	room := semaphore.NewWeighted(largeRequestBytes)
	server.Register(VirtualMachinePath, limitLargeRequests(room, &webhook.Admission{Handler: admission.HandlerFunc(c.admitVM)}))
	server.Register(TemplatePath, limitLargeRequests(room, &webhook.Admission{Handler: admission.HandlerFunc(c.admitTemplate)}))
	if err := mgr.AddHealthzCheck("process", healthz.Ping); err != nil {
		return err
	}
	if err := mgr.AddReadyzCheck("tls", server.StartedChecker()); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
