package controller

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"keelson.dev/shared/finding"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

func TestOnlyARefusalIsBlamedOnATemplate(t *testing.T) {
	forbidden := func(why string) error { return apierrors.NewForbidden(schema.GroupResource{}, "cron", errors.New(why)) }
	internal := func(why string) error { return apierrors.NewInternalError(errors.New(why)) }
	for err, want := range map[error]finding.Reason{
		forbidden("exceeded quota"):                                       health.InvalidTemplate,
		internal(`admission webhook "policy.example" denied the request`): health.InvalidTemplate,
		internal(`failed calling webhook "cron.cdi.kubevirt.io"`):         health.WaitingForCDI,
		internal(`failed calling webhook "policy.example"`):               health.InvalidTemplate,
		forbidden(`User "ssp" cannot patch resource "dataimportcrons"`):   finding.RequestFailed,
	} {
		got := blame(operand.Want{Image: "golden/cron"})(finding.Finding{Reason: finding.RequestFailed}, err)
		assert.Equal(t, want, got.Reason, err)
	}
}
