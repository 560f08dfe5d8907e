package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestStatusPrintsOnlyChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		p := newPrinter(&out)
		status := hcov1.HyperConvergedStatus{
			Conditions: []metav1.Condition{{Type: "Available", Status: metav1.ConditionFalse}},
			Components: []hcov1.ComponentStatus{{Name: "SSP", State: hcov1.ComponentProgressing, Message: "just created"}},
		}

		p.status(hcov1.HyperConvergedStatus{})
		p.status(status)
		time.Sleep(time.Second)
		status.Components[0] = hcov1.ComponentStatus{Name: "SSP", State: hcov1.ComponentHealthy, Version: "1.0.0"}
		p.status(status)

		assert.Equal(t, ""+
			"    0.0s  SSP                  Progressing: just created\n"+
			"    0.0s  HyperConverged       Available=False\n"+
			"    1.0s  SSP                  Healthy 1.0.0\n", out.String())
	})
}
