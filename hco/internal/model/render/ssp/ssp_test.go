package ssp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/topology"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestArchitecturesSentToSSP(t *testing.T) {
	nodes := func(all, controlPlane, workloads string) topology.Cluster {
		return topology.Cluster{
			Architectures: strings.Fields(all), ControlPlaneArchitectures: strings.Fields(controlPlane), WorkloadArchitectures: strings.Fields(workloads),
		}
	}
	mixed := nodes("amd64 arm64 ppc64le", "amd64", "amd64 arm64 ppc64le")
	last := sspv1.Cluster{ControlPlaneArchitectures: []string{"amd64"}, WorkloadArchitectures: []string{"arm64"}}

	for name, tc := range map[string]struct {
		gate    bool
		cluster topology.Cluster
		last    sspv1.Cluster
		want    string
	}{
		"gate off":           {cluster: mixed, want: "false &{[amd64] [amd64 arm64]} arm= fedora-image-cron= plain="},
		"gate on":            {gate: true, cluster: mixed, want: "true &{[amd64] [amd64 arm64]} arm=arm64 fedora-image-cron=amd64,arm64 plain="},
		"no worker label":    {gate: true, cluster: nodes("amd64", "amd64", ""), want: "true &{[amd64] [amd64]} fedora-image-cron=amd64 plain="},
		"no Node ever":       {gate: true, want: "false <nil> arm= fedora-image-cron= plain="},
		"no Node just now":   {gate: true, last: last, want: "true &{[amd64] [arm64]} arm=arm64 fedora-image-cron=arm64 plain="},
		"other workers":      {gate: true, last: last, cluster: nodes("s390x", "s390x", "s390x"), want: "true &{[s390x] [s390x]} fedora-image-cron=s390x plain="},
		"no worker of use":   {gate: true, cluster: nodes("amd64 ppc64le", "amd64", "ppc64le"), want: "true &{[amd64] []} plain="},
		"no Node of any use": {gate: true, cluster: nodes("ppc64le", "ppc64le", "ppc64le"), want: "false <nil> arm= fedora-image-cron= plain="},
	} {
		t.Run(name, func(t *testing.T) {
			in := rendertest.Input(t, fmt.Sprintf(`{featureGates: {enableMultiArchBootImageImport: %t}, dataImportCronTemplates: [%s]}`, tc.gate, strings.Join([]string{
				rendertest.DisabledTemplate("centos-stream9-image-cron"), rendertest.DisabledTemplate("centos-stream10-image-cron"), rendertest.OwnTemplate("fedora-image-cron", ""), rendertest.OwnTemplate("plain", ""),
				`{metadata: {name: arm, annotations: {` + sspv1.AnnotationArchitectures + `: "riscv64, arm64"}}, spec: {managedDataSource: arm,
					template: {spec: {source: {registry: {url: "docker://mirror.example/arm"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}`,
			}, ",")))
			in.Cluster, in.LastArchitectures = tc.cluster, tc.last
			rendered, problems := Spec(in)
			require.Empty(t, problems)

			spec := rendered.(*sspv1.SSPSpec)
			got := fmt.Sprint(*spec.EnableMultipleArchitectures, spec.Cluster)
			for _, template := range spec.CommonTemplates.DataImportCronTemplates {
				got += " " + template.Name + "=" + template.Annotations[sspv1.AnnotationArchitectures]
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestTemplatesStayWhereTheyAreWhileTheirNamespaceCannotExist(t *testing.T) {
	in := rendertest.Input(t, `commonTemplatesNamespace: My_Templates`)
	namespace, problems := TemplatesNamespace(in)
	assert.Equal(t, "openshift", namespace)
	assert.ErrorContains(t, problems.ToAggregate(), "spec.commonTemplatesNamespace")

	in.Existing = map[string]*unstructured.Unstructured{"SSP": rendertest.Object(t, `spec: {commonTemplates: {namespace: last}}`)}
	rendered, problems := Spec(in)
	require.Empty(t, problems)
	assert.Equal(t, "last", rendered.(*sspv1.SSPSpec).CommonTemplates.Namespace)
}
