package compat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"keelson.dev/e2e/internal/harness"
)

// origin is what a test knows of one version of upstream.
type origin struct {
	hyperConverged, ssp *crd
	// objects are all others, and installed those of them that come from its manifests.
	objects, installed []*unstructured.Unstructured
	// nodes is how many its components were made for.
	nodes int
}

// originOf returns the recording of a real run if there is one, and else our own stand-in.
func originOf(t *testing.T, c *harness.Cluster, version string) origin {
	t.Helper()
	decode := func(paths ...string) (all []*unstructured.Unstructured) {
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			all = append(all, c.Decode(strings.ReplaceAll(string(text), "1.18.1", version))...)
		}
		return all
	}
	storesV1 := strings.HasPrefix(version, "1.19")
	if os.Getenv("COMPAT_DIR") == "" {
		return standIn(t, c, decode(filepath.Join("testdata", "upstream.yaml"))[0], storesV1)
	}
	folder := "v1/1.18.1/"
	if storesV1 {
		folder = "v1/"
	}
	return origin{
		hyperConverged: read[*crd](t, upstreamFiles(t, folder+"hyperconvergeds.*.yaml")[0]), ssp: upstreamCRD(t, "ssps"), nodes: 3,
		objects:   decode(upstreamFiles(t, "upstream-install/*.yaml")...),
		installed: decode(upstreamFiles(t, "upstream-install/_from-manifests.yaml")...),
	}
}

// standIn completes the list in testdata. Its CRDs and its components are Keelson's own, without Keelson's marks,
// so only the recording shows that both render alike.
func standIn(t *testing.T, c *harness.Cluster, file *unstructured.Unstructured, storesV1 bool) origin {
	t.Helper()
	list, err := file.ToList()
	require.NoError(t, err)
	o := origin{
		hyperConverged: read[*crd](t, repository("hco", "config", "v1", "crd", "hco.kubevirt.io_hyperconvergeds.yaml")),
		ssp:            read[*crd](t, repository("ssp", "config", "crd", "ssp.kubevirt.io_ssps.yaml")),
	}
	for _, definition := range []*crd{o.hyperConverged, o.ssp} {
		definition.Labels, definition.Annotations = nil, nil
	}
	for i, v := range o.hyperConverged.Spec.Versions {
		o.hyperConverged.Spec.Versions[i].Storage = (v.Name == "v1") == storesV1
	}
	var byHCO *unstructured.Unstructured
	for _, obj := range list.Items {
		o.objects = append(o.objects, &obj)
		switch {
		case obj.GetKind() == "PriorityClass":
			byHCO = &obj
		case obj.GetKind() != "HyperConverged" && obj.GetManagedFields()[0].Manager == "kubectl-client-side-apply":
			o.installed = append(o.installed, &obj)
		}
	}

	hc, err := yaml.Marshal(o.objects[0].Object)
	require.NoError(t, err)
	rendered := c.Plugin(string(hc), "render", "-f", "-")
	require.Zero(t, rendered.Status, rendered.Stderr)
	for _, ours := range c.Decode(rendered.Stdout) {
		if !slices.Contains([]string{"KubeVirt", "CDI", "SSP"}, ours.GetKind()) {
			continue
		}
		theirs := object(ours.GroupVersionKind(), ours.GetNamespace(), ours.GetName())
		theirs.SetLabels(byHCO.GetLabels())
		theirs.SetManagedFields(byHCO.GetManagedFields())
		theirs.Object["spec"] = ours.Object["spec"]
		o.objects = append(o.objects, theirs)
	}
	return o
}
