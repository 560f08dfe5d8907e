package takeover

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

const (
	hyperConverged = `{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, metadata: {namespace: home, name: kubevirt-hyperconverged}}`
	theirOperator  = `{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: home, name: theirs}, spec: {selector: {matchLabels: {name: hyperconverged-cluster-operator}},
		template: {spec: {containers: [{env: [{name: HCO_KV_IO_VERSION, value: 1.18.1}]}]}}}}`
	theirWebhook = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: validate-hco.kubevirt.io}}`
	theirAccount = `{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: home, name: hyperconverged-cluster-operator}}`
	theirExtra   = `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: home, name: virtio-win}}`
	theirCSV     = `{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {namespace: home, name: kubevirt-hyperconverged-operator.v1.18.1}}`
	ourOperator  = `{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: home, name: hco-operator, labels: {app.kubernetes.io/name: hco-operator}},
		spec: {template: {spec: {containers: [{image: a/b}]}}}}`
)

func parseAll(t *testing.T, documents []string) (objects plan.Inventory) {
	for _, document := range documents {
		objects = append(objects, rendertest.Object(t, document))
	}
	return objects
}

// snapshotWith returns that of a cluster with a HyperConverged, the objects, and the backup unless that is nil.
func snapshotWith(t *testing.T, b *backup, documents ...string) cluster.Snapshot {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	crd.Kind, crd.Name = kube.CRD.Kind, "hyperconvergeds"
	crd.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1beta1", Served: true, Storage: true}, {Name: "v1", Served: true}}
	crd.Status.StoredVersions = []string{"v1beta1"}
	s := cluster.Snapshot{Namespace: "home", CRD: crd, HyperConverged: rendertest.Object(t, hyperConverged), Objects: parseAll(t, documents)}
	if b != nil {
		b.HyperConverged = s.HyperConverged
		secret := backupSecret("home")
		secret.SetUID("1")
		secret.Object["data"] = map[string]any{takenover.BackupKey: base64.StdEncoding.EncodeToString(b.pack())}
		s.Objects = append(s.Objects, secret)
	}
	return s
}

// next says what a run would do first.
func next(steps []plan.Step) string {
	step := plan.Remaining(steps)[0]
	if step.Err != nil {
		return step.Err.Error()
	}
	if len(step.Writes) > 0 {
		return step.Writes[0].What
	}
	return step.Awaits
}

func TestWhatATakeoverDoesNext(t *testing.T) {
	saved := func() *backup {
		objects := parseAll(t, []string{theirOperator, theirWebhook, theirAccount, theirCSV})
		return &backup{Objects: objects, Extras: parseAll(t, []string{theirExtra})}
	}
	for name, tc := range map[string]struct {
		backup  *backup
		objects []string
		want    string
	}{
		"the backup comes first":            {nil, []string{theirOperator, theirWebhook}, "create Secret home/keelson-takeover"},
		"what is new is saved too":          {&backup{}, []string{theirWebhook}, "update Secret home/keelson-takeover"},
		"conversion ends before the CSV":    {saved(), []string{theirCSV, theirWebhook}, "patch CustomResourceDefinition"},
		"webhooks go before their server":   {saved(), []string{theirOperator, theirWebhook}, "delete ValidatingWebhookConfiguration"},
		"operators go before their account": {saved(), []string{theirAccount, theirOperator}, "delete Deployment home/theirs"},
		"extras are kept before leftovers":  {saved(), []string{theirAccount, theirExtra}, "apply the ClusterRole keelson-takeover"},
		"Keelson comes last":                {saved(), nil, "apply Deployment home/hco-operator"},
		"an install is finished":            {saved(), []string{ourOperator}, "apply Deployment home/hco-operator"},
		"and then awaited":                  {&backup{Installed: true}, []string{ourOperator}, "hco-operator is not running"},
		"a user's own extra stays theirs":   {&backup{Installed: true}, []string{ourOperator, theirExtra}, "hco-operator is not running"},
		"a revert is not crossed":           {&backup{Reverted: 1}, nil, "a revert is under way"},
		"an old upstream":                   {nil, []string{strings.Replace(theirOperator, "1.18.1", "1.16.0", 1)}, "starts from 1.17"},
	} {
		takeover := Takeover{Run: Run{Keelson: plan.Installer{Objects: parseAll(t, []string{ourOperator}), Replace: removeConflicting}}}
		assert.Contains(t, next(takeover.Steps(snapshotWith(t, tc.backup, tc.objects...))), tc.want, name)
	}
}

func TestWhatARevertDoesNext(t *testing.T) {
	theirs := parseAll(t, []string{theirOperator, theirAccount})
	for name, tc := range map[string]struct {
		backup  *backup
		objects []string
		want    string
	}{
		"no backup":                        {nil, nil, "there is no backup to revert to"},
		"Keelson stops first":              {&backup{}, []string{ourOperator}, "delete Deployment home/hco-operator"},
		"a step is counted":                {&backup{}, nil, "update Secret"},
		"the settings are saved":           {&backup{Reverted: returnHyperConverged}, nil, "update Secret"},
		"before the CRD changes":           {&backup{Reverted: returnHyperConverged, Returning: rendertest.Object(t, hyperConverged)}, nil, "patch CustomResourceDefinition"},
		"an account precedes its operator": {&backup{Reverted: restoreUpstream, Objects: theirs}, nil, "create ServiceAccount"},
		"what is back is left":             {&backup{Reverted: restoreUpstream, Objects: theirs}, []string{theirAccount}, "create Deployment"},
		"upstream is awaited":              {&backup{Reverted: awaitUpstream, Objects: theirs}, []string{theirOperator}, "it has no available pod"},
		"the backup goes last":             {&backup{Reverted: awaitUpstream + 1}, nil, "delete Secret"},
	} {
		revert := Revert{namespace: "home", manifests: parseAll(t, []string{ourOperator})}
		assert.Contains(t, next(revert.Steps(snapshotWith(t, tc.backup, tc.objects...))), tc.want, name)
	}
}
