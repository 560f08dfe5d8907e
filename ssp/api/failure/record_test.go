package failure

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

func TestACronWithAFinalizerIsNotMadeAgain(t *testing.T) {
	cron := &cdiv1.DataImportCron{Spec: cdiv1.DataImportCronSpec{Schedule: "@daily"}}
	cron.Spec.Template.Spec.Source = &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://registry.example/disk"}}
	Record(cron, &Poll{Time: time.Now(), RetryDue: true}, nil)
	assert.True(t, IsRetryDue(cron))
	cron.Finalizers = []string{"example.com/backup"}
	assert.False(t, IsRetryDue(cron))
}
