package install

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

func running(image string, meta ...metav1.ObjectMeta) *appsv1.Deployment {
	d := &appsv1.Deployment{}
	if len(meta) > 0 {
		d.ObjectMeta = meta[0]
	}
	d.Spec.Template.Spec.Containers = []corev1.Container{{Image: image}}
	return d
}

func crdWith(labels map[string]string) *unstructured.Unstructured {
	crd := plan.Identity(kube.CRD, "", "the-crd")
	crd.SetLabels(labels)
	return crd
}

func withCDI(install cluster.CDIInstall) state {
	return state{Snapshot: cluster.Snapshot{CDI: install}}
}

func assertRefusal(t *testing.T, want string, err error) {
	t.Helper()
	if want == "" {
		assert.NoError(t, err)
		return
	}
	assert.ErrorContains(t, err, want)
	assert.True(t, plan.IsRefusal(err))
}

var byFlux = metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{{Manager: "kustomize-controller"}}}

func TestKeelsonOptions(t *testing.T) {
	stub, realCDI := withCDI(cluster.CDIInstall{StubsCRD: true}), withCDI(cluster.CDIInstall{Real: "CRD"})
	for _, tt := range []struct {
		name    string
		state   state
		request Request
		cdi     Choice
		want    Options
		refusal string
	}{
		{name: "an empty cluster", want: Options{V1: true}},
		{name: "the registry stays", state: state{keelson: running("r.example:5000/k/hco-operator:0.1.0")}, want: Options{V1: true, Registry: "r.example:5000/k"}},
		{name: "a new registry", state: state{keelson: running("a/hco-operator:0.2.0")}, request: Request{Registry: "b"}, want: Options{V1: true, Registry: "b"}},
		{name: "the stub stays", state: stub, want: Options{V1: true, Stub: true}},
		{name: "the real CDI over the stub", state: stub, cdi: Choice{Version: "v1.65.0"}, refusal: "cannot run beside the CDI stub"},
		{name: "the stub over the real CDI", state: realCDI, request: Request{Stub: true}, refusal: "the stub would overwrite"},
		{name: "the real CDI", state: realCDI, want: Options{V1: true}},
		{name: "an overwritten CRD", state: withCDI(cluster.CDIInstall{Real: "CRD", StubsCRD: true}), refusal: "has overwritten"},
		{name: "a pause", state: state{pauses: pause.List{{Scope: "KubeVirt"}}}, refusal: "kubectl hco resume kubevirt"},
		{name: "upstream", state: stateOf(cluster.Snapshot{Upstream: upstream.Traces{Running: "Deployment"}}), refusal: "takeover"},
		{name: "a newer Keelson", state: state{keelson: running("a/hco-operator:0.10.0@sha256:00")}, refusal: "--allow-downgrade"},
		{name: "a downgrade", state: state{keelson: running("a/hco-operator:0.3.0")}, request: Request{AllowDowngrade: true}, want: Options{V1: true, Registry: "a"}},
		{name: "Flux", state: state{keelson: running("a/b", byFlux)}, refusal: "Flux has installed"},
		{name: "OLM", state: state{keelson: running("a/b", metav1.ObjectMeta{Labels: map[string]string{"olm.owner": "keelson.v0.1.0"}})}, refusal: "OLM has installed"},
		{name: "Helm", state: state{keelson: running("a/b", metav1.ObjectMeta{Annotations: map[string]string{"meta.helm.sh/release-name": "k"}})}, refusal: "Helm has installed"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			tt.request.Choices = map[*Peer]*Choice{CDI: &tt.cdi}
			got, err := tt.state.keelsonOptions(tt.request, "0.2.0")
			if assertRefusal(t, tt.refusal, err); err == nil {
				assert.Equal(t, tt.want, got)
			}
		})
	}
}

func TestWhyKept(t *testing.T) {
	ours := func(version string, meta ...metav1.ObjectMeta) peerState {
		return peerState{crd: crdWith(map[string]string{Label: "kubevirt"}), operator: running("quay.io/kubevirt/virt-operator:"+version, meta...)}
	}
	foreign := peerState{crd: crdWith(nil), foundAt: client.ObjectKey{Namespace: "kubevirt", Name: "virt-operator"}}
	for _, tt := range []struct {
		name                    string
		state                   peerState
		choice                  Choice
		registry, kept, refusal string
	}{
		{name: "missing"},
		{name: "half installed", state: peerState{crd: ours("").crd}},
		{name: "older", state: ours("v1.7.4")},
		{name: "current", state: ours("v1.8.4"), kept: "stays as it is"},
		{name: "newer", state: ours("v1.99.0"), kept: "is at v1.99.0"},
		{name: "a chosen version", state: ours("v1.8.4"), choice: Choice{Version: "v1.8.4"}},
		{name: "another registry", state: ours("v1.8.4"), registry: "mirror.example"},
		{name: "the same registry", state: ours("v1.8.4"), registry: "quay.io/kubevirt/", kept: "stays as it is"},
		{name: "handed to Flux", state: ours("v1.7.4", byFlux), kept: "managed by Flux"},
		{name: "a version for Flux's", state: ours("v1.7.4", byFlux), choice: Choice{Version: "v1.8.4"}, refusal: "upgrade it there"},
		{name: "someone else's", state: foreign, registry: "mirror.example", kept: "not installed by this command"},
		{name: "a version for someone else's", state: foreign, choice: Choice{Manifest: "file"}, refusal: "cannot choose its version"},
		{name: "a CRD left behind", state: peerState{crd: foreign.crd}, refusal: "but no virt-operator"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			why, err := KubeVirt.whyKept(tt.state, tt.choice, "v1.8.4", tt.registry)
			assertRefusal(t, tt.refusal, err)
			assert.Contains(t, why, tt.kept)
			assert.Equal(t, tt.kept == "", why == "", why)
		})
	}
}

func TestCheckUpgrade(t *testing.T) {
	for _, tt := range []struct {
		peer              *Peer
		from, to, refusal string
	}{
		{KubeVirt, "", "v1.8.4", ""},
		{KubeVirt, "v1.7.4", "v1.8.4", ""},
		{KubeVirt, "devel", "v1.8.4", ""},
		{KubeVirt, "v1.7.4", "v1.9.0", "a release of 1.8 first"},
		{KubeVirt, "v1.8.4", "v1.8.3", "cannot go back"},
		{CDI, "v1.60.0", "v1.65.0", ""},
		{CDI, "v1.65.0", "v1.64.0", "--cdi-version v1.65.0 or later"},
	} {
		t.Run(tt.from+" to "+tt.to, func(t *testing.T) { assertRefusal(t, tt.refusal, tt.peer.CheckUpgrade(tt.from, tt.to)) })
	}
}

func TestEmulate(t *testing.T) {
	const (
		patch = `{annotations: {` + hcov1.AnnotationKubeVirtPatch + `: '[{"op": "add", "path": "/spec/configuration/developerConfiguration/useEmulation", "value": %t}]'}}`
		on    = `configuration: {developerConfiguration: {useEmulation: true}}`
	)
	for before, want := range map[string]string{
		`spec: {}`: `{overrides: {kubevirt: {` + on + `}}}`,
		`spec: {overrides: {kubevirt: {monitorAccount: a}}}`: `{overrides: {kubevirt: {monitorAccount: a, ` + on + `}}}`,
		`spec: {}, metadata: ` + fmt.Sprintf(patch, true):    `{}`,
		`spec: {}, metadata: ` + fmt.Sprintf(patch, false):   `{overrides: {kubevirt: {` + on + `}}}`,
	} {
		hc := rendertest.Object(t, `{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, `+before+`}`)
		Request{Emulation: true}.emulate(hc)
		assert.Equal(t, rendertest.Object(t, want).Object, hc.Object["spec"], before)
	}
}
