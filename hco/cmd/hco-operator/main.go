// Command hco-operator installs, upgrades, repairs and removes the stack that a HyperConverged describes.
package main

import (
	"context"
	"flag"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/controller"
	"keelson.dev/hco/internal/health"
	"keelson.dev/hco/internal/helmhook"
	"keelson.dev/hco/internal/nodes"
	"keelson.dev/hco/internal/olm"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/manager"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == helmhook.Command {
		helmhook.Main(os.Args[2:])
		return
	}

	var limits health.Limits
	manager.Main(manager.Operator{
		Name:       component.Owner.Operator,
		Types:      runtime.SchemeBuilder{corev1.AddToScheme, schedulingv1.AddToScheme, olm.AddToScheme},
		Unfiltered: []client.Object{stored.Empty(), &corev1.Node{}},
		Trim:       nodes.Trim,
		Flags: func(fs *flag.FlagSet) {
			fs.DurationVar(&limits.FailureGrace, "failure-grace", 15*time.Second,
				"How long reconciling may fail before /readyz does.")
			fs.DurationVar(&limits.ComponentDeadline, "component-deadline", 5*time.Minute,
				"How long a component may be silent or unavailable before the HyperConverged is Degraded.")
			fs.DurationVar(&limits.DeletionTimeout, "deletion-timeout", 2*time.Minute,
				"How long a component's deletion may take before the HyperConverged is Degraded.")
		},
		Setup: func(ctx context.Context, mgr ctrl.Manager, env manager.Environment) error {
			if err := controller.Setup(ctx, mgr, env, limits, os.Getenv); err != nil {
				return err
			}
			return olm.Setup(mgr, env.Namespace, os.Getenv("OPERATOR_CONDITION_NAME"))
		},
	})
}
