// The ssp-operator provides what virtual machines are created from, as an SSP resource asks.
package main

import (
	"flag"
	"fmt"
	"os"
	goruntime "runtime"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"keelson.dev/shared/manager"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/controller"
	"keelson.dev/ssp/internal/operand"
	"keelson.dev/ssp/internal/validator"
)

// image is the container image of this build. The linker sets it.
var image string

func main() {
	if len(os.Args) > 1 && os.Args[1] == validator.Command {
		validator.Main(os.Args[2:])
		return
	}

	settings := operand.Settings{Architecture: goruntime.GOARCH, ValidatorImage: image, FollowPod: os.Getenv("POD_NAME")}

	var namespaces []string
	manager.Main(manager.Operator{
		Name:  operand.Owner.Operator,
		Types: runtime.NewSchemeBuilder(operand.AddToScheme, sspv1.AddToScheme),
		Flags: func(fs *flag.FlagSet) {
			fs.Func("validator-image", "The image of the template validator. The default is that of the pod $POD_NAME, or else of this build.",
				func(name string) error {
					settings.ValidatorImage, settings.FollowPod = name, ""
					return nil
				})
			fs.Func("validator-pull-secrets", "The Secrets to pull that image with, separated by commas.", splitInto(&settings.ValidatorPullSecrets))
			fs.Func("ssp-namespaces", "The namespaces besides the operator's own in which an SSP resource is served, separated by commas, or * for all.",
				splitInto(&namespaces))
			fs.DurationVar(&settings.ImageGracePeriod, "image-grace-period", 7*24*time.Hour, "How long a golden image that is no longer wanted stays before it is deleted.")
		},
		Setup: func(env manager.Environment) error {
			if settings.ImageGracePeriod < 0 {
				return fmt.Errorf("--image-grace-period must not be negative: %s", settings.ImageGracePeriod)
			}
			return controller.Setup(env, settings, namespaces)
		},
	})
}

func splitInto(names *[]string) func(string) error {
	return func(list string) error {
		*names = strings.Fields(strings.ReplaceAll(list, ",", " "))
		return nil
	}
}
