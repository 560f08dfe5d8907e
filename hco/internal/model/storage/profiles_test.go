package storage_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/storage"
)

func TestComplete(t *testing.T) {
	const (
		mark       = `metadata: {annotations: {keelson.dev/assumed-modes: "true"}}, `
		once       = `{claimPropertySets: [{accessModes: [ReadWriteOnce], volumeMode: Filesystem}]}`
		many       = `{claimPropertySets: [{accessModes: [ReadWriteMany], volumeMode: Filesystem}]}`
		unknown    = `status: {provisioner: openebs.io/local}`
		recognized = `status: {provisioner: openebs.io/local, conditions: [{type: Recognized, status: "True"}]}`
	)
	for name, tc := range map[string]struct {
		profile, spec string
		isMarked      bool
	}{
		"an unknown provisioner":       {unknown, once, true},
		"CDI has not looked yet":       {`status: {}`, `{}`, false},
		"CDI has found modes":          {`status: ` + many, `{}`, false},
		"static volumes":               {`status: {provisioner: kubernetes.io/no-provisioner}`, `{}`, false},
		"buckets":                      {`status: {provisioner: rook-ceph.ceph.rook.io/bucket}`, `{}`, false},
		"completed already":            {mark + `spec: ` + once + `, ` + unknown, once, true},
		"a user has corrected it":      {mark + `spec: ` + many + `, ` + recognized, many, false},
		"a user has chosen the same":   {`spec: ` + once + `, ` + recognized, once, false},
		"CDI has learnt the real ones": {mark + `spec: ` + once + `, ` + recognized, `{}`, false},
	} {
		profile := rendertest.Parse[*cdiv1.StorageProfile](t, `{`+tc.profile+`}`)
		storage.Complete(profile)
		assert.Equal(t, rendertest.Parse[cdiv1.StorageProfileSpec](t, tc.spec), profile.Spec, name)
		assert.Equal(t, tc.isMarked, len(profile.Annotations) > 0, name)
	}
}
