package golden

import (
	"net/url"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=cdis;cdiconfigs,verbs=get;list;watch

// cdiState is what CDI says of itself. The zero value holds nothing back, which suits
// a cluster that serves crons with no CDI resource.
type cdiState struct {
	// unavailable means that there are CDI resources, and that none is Available.
	unavailable bool
	// askedInsecure are the insecure registries in the CDI resource, and insecure those that CDI has taken up.
	askedInsecure, insecure []string
}

func cdiIn(o operand.Observed) (state cdiState) {
	var exists, available, configured bool
	for ref, obj := range o {
		switch content, _ := obj.(*unstructured.Unstructured); {
		case ref.Kind == operand.CDI:
			exists = true
			if conditions.IsTrue(conditions.Of(content), conditions.Available) {
				available = true
				state.askedInsecure, _, _ = unstructured.NestedStringSlice(content.Object, "spec", "config", "insecureRegistries")
			}
		case ref == operand.CDIConfig.Ref("", cdiv1.CDIConfigName):
			configured = true
			state.insecure, _, _ = unstructured.NestedStringSlice(content.Object, "spec", "insecureRegistries")
		}
	}
	if !configured {
		state.insecure = state.askedInsecure
	}
	state.unavailable = exists && !available
	return state
}

// whyNotYet says why a cron must not be made now, or is "". CDI polls a new cron's source once,
// with the settings of that moment, and not again before its schedule.
func (s cdiState) whyNotYet(cron *cdiv1.DataImportCron) string {
	switch host := registryOf(cron); {
	case s.unavailable:
		return "CDI is not available"
	case slices.Contains(s.askedInsecure, host) && !slices.Contains(s.insecure, host):
		return "CDI has not taken up the insecure registry " + host
	}
	return ""
}

// registryOf returns the host that a cron imports from, or "".
func registryOf(cron *cdiv1.DataImportCron) string {
	if source := cron.Spec.Template.Spec.Source; source != nil && source.Registry != nil {
		if parsed, err := url.Parse(source.Registry.URL); err == nil {
			return parsed.Host
		}
	}
	return ""
}
