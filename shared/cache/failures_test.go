package cache

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestWhenAFailureLasts(t *testing.T) {
	type answer struct{ second, status int }
	const silence = 0
	for name, tc := range map[string]struct {
		answers []answer
		lasts   bool
	}{
		"a watch that keeps being refused":        {[]answer{{0, 403}, {20, 403}}, true},
		"a restart of the API server":             {[]answer{{0, 503}, {5, 503}}, false},
		"a kind that has gone":                    {[]answer{{0, 404}, {20, 404}}, false},
		"a kind that goes after being refused":    {[]answer{{0, 403}, {20, 403}, {21, 404}}, false},
		"an API server that is away":              {[]answer{{0, silence}, {20, silence}}, false},
		"an API server that leaves mends nothing": {[]answer{{0, 401}, {20, 401}, {21, silence}}, true},
	} {
		var f failure
		for _, a := range tc.answers {
			err := errors.New("connection refused")
			if a.status != silence {
				err = &apierrors.StatusError{ErrStatus: metav1.Status{Code: int32(a.status)}}
			}
			f = f.with(err, time.Unix(int64(a.second), 0), 15*time.Second)
		}
		assert.Equal(t, tc.lasts, f.lasts, name)
	}
}
