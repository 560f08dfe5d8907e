// Package manager is the process around an operator's controllers: flags, logging, probes, metrics
// and leader election.
package manager

import (
	"context"
	"flag"
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"keelson.dev/shared/cache"
	"keelson.dev/shared/metrics"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/redact"
	"keelson.dev/shared/tlsprofile"
)

// version is set by the linker.
var version = "devel"

// Version returns the version of this build.
func Version() string { return version }

// Operator describes one program.
type Operator struct {
	// Name is the program's name. It also names its Lease, its field manager and its objects' owner label.
	Name string
	// Types register the Go types that it reads or writes.
	Types runtime.SchemeBuilder
	// Flags, if set, adds the operator's own flags.
	Flags func(*flag.FlagSet)
	// Setup adds the controllers.
	Setup func(Environment) error
}

// Main runs the operator until it is signalled, and exits the process if it fails.
func Main(op Operator) {
	tuneRuntime()
	var f flags
	fs := flag.NewFlagSet(op.Name, flag.ExitOnError)
	f.bind(fs)
	if op.Flags != nil {
		op.Flags(fs)
	}
	_ = fs.Parse(os.Args[1:]) // Exits by itself on an error.
	if fs.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "%s takes only flags, but got %q\n", op.Name, fs.Arg(0))
		os.Exit(2)
	}
	if f.webhooks.CertLifetime < minCertLifetime {
		fmt.Fprintf(os.Stderr, "--webhook-cert-lifetime must be at least %s\n", minCertLifetime)
		os.Exit(2)
	}
	if f.printVersion {
		fmt.Println(op.Name, version)
		return
	}

	logger := zap.New(zap.UseFlagOptions(&f.zap), zap.WriteTo(redact.Lines(os.Stderr)))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)

	logger.Info("Starting", "operator", op.Name, "version", version, "namespace", f.namespace)
	if err := run(ctrl.SetupSignalHandler(), op, f); err != nil {
		logger.Error(err, "Stopped")
		os.Exit(1)
	}
}

func run(ctx context.Context, op Operator, f flags) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("load the kubeconfig: %w", err)
	}
	config.UserAgent = op.Name + "/" + version

	statusCheck := &pass.StatusCheck{Grace: f.timings.StatusGrace}
	term := &term{}
	lock, err := leaseLock(config, op.Name, f, statusCheck, term)
	if err != nil {
		return err
	}
	if f.leaderElect {
		config.Wrap(term.fence)
	} else {
		go dropStaleLease(ctx, lock, f.retryPeriod)
	}
	env := Environment{
		Name: op.Name, Namespace: f.namespace, Version: version, Webhooks: f.webhooks, Timings: f.timings,
		Readiness: &Readiness{}, StatusCheck: statusCheck, TLS: &tlsprofile.InForce{},
	}
	options, err := managerOptions(op, f, config, lock)
	if err != nil {
		return err
	}
	options.Metrics.TLSOpts = append(options.Metrics.TLSOpts, env.TLS.Configure)
	mgr, err := ctrl.NewManager(config, options)
	if err != nil {
		return fmt.Errorf("create the manager: %w", err)
	}
	env.Manager = mgr
	if env.Cache, err = cache.New(log.IntoContext(ctx, ctrl.Log.WithName("cache")), mgr, f.timings); err != nil {
		return fmt.Errorf("create the cache: %w", err)
	}
	if err := op.Setup(env); err != nil {
		return fmt.Errorf("set up the controllers: %w", err)
	}
	if f.probeAddress != "0" {
		if err := mgr.Add(probeServer(f.probeAddress, env.Readiness)); err != nil {
			return err
		}
	}
	go releaseMemoryAtRest(ctx)
	return mgr.Start(ctx)
}

func managerOptions(op Operator, f flags, config *rest.Config, lock resourcelock.Interface) (ctrl.Options, error) {
	scheme := runtime.NewScheme()
	if err := op.Types.AddToScheme(scheme); err != nil {
		return ctrl.Options{}, err
	}
	metricsOptions, err := metrics.ServerOptions(config, f.namespace, f.metricsAddress)
	if err != nil {
		return ctrl.Options{}, err
	}
	return ctrl.Options{
		Scheme: scheme,
		NewClient: func(config *rest.Config, options client.Options) (client.Client, error) {
			options.Cache, options.FieldOwner = nil, op.Name // The manager's own cache stays empty.
			return client.New(config, options)
		},
		Metrics: metricsOptions,

		LeaderElection:                      f.leaderElect,
		LeaderElectionID:                    op.Name,
		LeaderElectionResourceLockInterface: lock,
		LeaderElectionReleaseOnCancel:       true,
		LeaseDuration:                       &f.leaseDuration,
		RenewDeadline:                       &f.renewDeadline,
		RetryPeriod:                         &f.retryPeriod,
	}, nil
}
