// Command hco-operator installs, upgrades, repairs and removes the stack that a HyperConverged describes.
package main

import (
	"errors"
	"flag"
	"os"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/operator/controller"
	"keelson.dev/hco/internal/operator/helmhook"
	"keelson.dev/hco/internal/operator/olm"
	"keelson.dev/hco/internal/operator/storageversion"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/timing"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == helmhook.Command {
		helmhook.Main(os.Args[2:])
		return
	}

	var options controller.Options
	limits := &options.Limits
	manager.Main(manager.Operator{
		Name: component.Owner.Operator,
		Types: runtime.SchemeBuilder{
			appsv1.AddToScheme, coordinationv1.AddToScheme, corev1.AddToScheme, rbacv1.AddToScheme, schedulingv1.AddToScheme, olm.AddToScheme,
			authorizationv1.AddToScheme, cdiv1.AddToScheme,
		},
		Flags: func(fs *flag.FlagSet) {
			fs.DurationVar(&limits.FailureGrace, "failure-grace", timing.Default().StatusGrace,
				"How long reconciling may fail before /readyz does.")
			fs.DurationVar(&limits.ComponentDeadline, "component-deadline", 5*time.Minute,
				"How long a component may be silent, unavailable or behind its spec before the HyperConverged is Degraded.")
			fs.DurationVar(&limits.RolloutDeadline, "rollout-deadline", time.Hour,
				"How long a component may say that it is progressing before the HyperConverged is Degraded.")
			fs.DurationVar(&limits.DeletionTimeout, "deletion-timeout", 2*time.Minute,
				"How long a component's deletion may take before the HyperConverged is Degraded. KubeVirt also gets its VMs' longest grace period.")
			fs.IntVar(&options.ConversionPort, "conversion-port", 0,
				"The port that converts between the HyperConverged's API versions, at --webhook-host, or 0 for none.")
			fs.Var(&options.Required, "required-components",
				"The components that must be installed besides CDI and SSP, separated by commas: KubeVirt, NetworkAddonsConfig, MigController, AAQ, FileRestoreOperator.")
			fs.Func("kubevirt-namespace", "The namespace of virt-operator. By default, that of the Deployment labelled kubevirt.io=virt-operator.",
				func(name string) error {
					options.KubeVirtNamespace = name
					if problems := validation.IsDNS1123Label(name); name != "" && len(problems) > 0 {
						return errors.New(problems[0])
					}
					return nil
				})
		},
		Setup: func(env manager.Environment) error {
			crd := env.Cache.Outline(v1beta1.CRDName)
			err := errors.Join(
				controller.Setup(env, crd, options, component.ExpectedVersions(os.Getenv)),
				olm.SetupCondition(env, os.Getenv("OPERATOR_CONDITION_NAME")),
				olm.SetupService(env))
			if err != nil || options.ConversionPort == 0 {
				return err
			}
			return storageversion.Setup(env, crd, limits.FailureGrace)
		},
	})
}
