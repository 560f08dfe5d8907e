package networkaddons_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/validation"
)

var networkAddons, cdi = component.Named(networkaddons.Kind), component.Named("CDI")

func TestTheAddOnsGetOnlyTheAffinityThatTheyKnow(t *testing.T) {
	const rules = `{podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone%s}]}}`
	in := rendertest.Input(t, `{infra: {nodePlacement: {affinity: `+fmt.Sprintf(rules, ", matchLabelKeys: [app]")+`}}}`)
	rendertest.AssertRenders(t, networkAddons, in, "placementConfiguration.infra.affinity", fmt.Sprintf(rules, ""))
	rendertest.AssertRenders(t, cdi, in, "infra.affinity", fmt.Sprintf(rules, ", matchLabelKeys: [app]"))
	assert.Len(t, validation.Warnings(in.HyperConverged), 1)
}

func TestAPatchMayRemoveAnIPAMControllerThatIsLeftOut(t *testing.T) {
	in := rendertest.Annotated(rendertest.Input(t, `{}`), hcov1.AnnotationNetworkAddonsPatch, `[{"op": "remove", "path": "/spec/kubevirtIpamController"}]`)
	in.NoCertificateIssuer = true
	rendertest.AssertRenders(t, networkAddons, in, "kubevirtIpamController", `null`)
}

func TestMACRanges(t *testing.T) {
	for _, tc := range []struct{ start, end, problem string }{
		{"", "", ""},
		{"02:00:00:00:00:00", "02:ff:FF:FF:FF:FF", ""},
		{"02:00:00:00:00:FF", "02:00:00:00:01:00", ""},
		{"02:00:00:00:00:01", "02:00:00:00:00:01", "must come after rangeStart"},
		{"06:00:00:00:00:00", "02:00:00:00:00:00", "must come after rangeStart"},
		{"01:00:00:00:00:00", "02:00:00:00:00:00", `rangeStart: Invalid value: "01:00:00:00:00:00": must be a unicast`},
		{"02:00:00:00:00:00", "FF:FF:FF:FF:FF:FF", `rangeEnd: Invalid value: "FF:FF:FF:FF:FF:FF": must be a unicast`},
		{"02:00:00:00:00:00", "", "must be a MAC address"},
	} {
		err := component.Validate(rendertest.Input(t, fmt.Sprintf(`kubeMacPoolConfiguration: {rangeStart: %q, rangeEnd: %q}`, tc.start, tc.end))).ToAggregate()
		if tc.problem == "" {
			assert.NoError(t, err, tc)
		} else {
			assert.ErrorContains(t, err, tc.problem)
		}
	}
}
