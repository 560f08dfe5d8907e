package operand

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPresences(t *testing.T) {
	for name, tc := range map[string]struct {
		dataSources Presence
		position    Switch
		missing     []string
	}{
		"served":      {Served, On, nil},
		"unserved":    {Unserved, Hold, []string{"datasources.cdi.kubevirt.io"}},
		"terminating": {Terminating, Off, []string{"datasources.cdi.kubevirt.io"}},
		"gone":        {Gone, Off, []string{"datasources.cdi.kubevirt.io"}},
	} {
		t.Run(name, func(t *testing.T) {
			presences := Presences{DataImportCron: Served, DataSource: tc.dataSources}
			assert.Equal(t, tc.position, presences.Switch(goldenImages))
			assert.Equal(t, tc.position == Off, presences.DemandTeardown())
			assert.Equal(t, tc.missing, presences.MissingCRDs())
		})
	}
}

func TestKindsAreSweptInAWorkableOrder(t *testing.T) {
	kinds := OwnedKinds()
	assert.NotContains(t, kinds, Namespace, "owned kinds get deleted")
	for i, kind := range kinds {
		if kind.Outlives != nil {
			assert.Contains(t, kinds[:i], kind.Outlives)
		}
	}
}
