package timing

import (
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryTimingHasADefault(t *testing.T) {
	for field, value := range reflect.ValueOf(Default()).Fields() {
		assert.Positive(t, value.Interface().(time.Duration), field.Name)
	}
}

func TestTheFlagNamesOnlyWhatDiffers(t *testing.T) {
	wanted, parsed := Default(), Default()
	assert.Empty(t, wanted.String())

	wanted.MaxRetry, wanted.HandoverLook = time.Second, 50*time.Millisecond
	assert.Equal(t, "MaxRetry=1s,HandoverLook=50ms", wanted.String())
	require.NoError(t, parsed.Set(wanted.String()))
	assert.Equal(t, wanted, parsed)
}

func TestABadFlagIsRefused(t *testing.T) {
	for text, message := range map[string]string{
		"Patience=1s":  `no timing is called "Patience"`,
		"MaxRetry":     `MaxRetry must be a positive duration such as 2s, but is ""`,
		"MaxRetry=5":   `MaxRetry must be a positive duration such as 2s, but is "5"`,
		"MaxRetry=0s":  `MaxRetry must be a positive duration such as 2s, but is "0s"`,
		"MaxRetry=-1s": `MaxRetry must be a positive duration such as 2s, but is "-1s"`,
	} {
		assert.EqualError(t, new(Default()).Set(text), message)
	}
}
