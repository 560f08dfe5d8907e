package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/shared/kube"
	"keelson.dev/ssp/internal/golden"
	"keelson.dev/ssp/internal/operand"
)

func TestPresences(t *testing.T) {
	for name, tc := range map[string]struct {
		dataSources kube.Presence
		position    operand.Switch
		missing     []string
	}{
		"served":      {kube.Served, operand.On, nil},
		"unserved":    {kube.Unserved, operand.Hold, []string{"datasources.cdi.kubevirt.io"}},
		"terminating": {kube.Terminating, operand.Off, []string{"datasources.cdi.kubevirt.io"}},
		"gone":        {kube.Gone, operand.Off, []string{"datasources.cdi.kubevirt.io"}},
	} {
		t.Run(name, func(t *testing.T) {
			presences := operand.Presences{operand.DataImportCron: kube.Served, operand.DataSource: tc.dataSources}
			assert.Equal(t, tc.position, presences.Switch(golden.Images))
			assert.Equal(t, tc.position == operand.Off, DemandsTeardown(presences))
			assert.Equal(t, tc.missing, MissingCRDs(presences))
		})
	}
}

func TestKindsAreSweptInAWorkableOrder(t *testing.T) {
	kinds := OwnedKinds()
	assert.NotContains(t, kinds, operand.Namespace, "owned kinds get deleted")
	for i, kind := range kinds {
		if kind.DeleteAfter != nil {
			assert.Contains(t, kinds[:i], kind.DeleteAfter)
		}
	}
}
