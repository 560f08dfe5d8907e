package compat

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/hco/api/v1beta1"
)

func TestEveryFieldOfV1IsKept(t *testing.T) {
	ours, theirs := read[*crd](t, "../../hco/config/v1/crd/hco.kubevirt.io_hyperconvergeds.yaml"), read[*crd](t, upstreamFiles(t, "v1/hyperconvergeds.*.yaml")[0])
	assertSameNames(t, theirs, ours)
	inV1, inV1beta1 := fieldsOf(ours, "v1"), fieldsOf(ours, "v1beta1")
	assertFields(t, upstreamFiles(t, "v1/HyperConverged.v1.tsv")[0], inV1)
	for _, paths := range rows(t, upstreamFiles(t, "v1/paths.tsv")[0]) {
		assert.Contains(t, inV1beta1, "."+paths[0])
	}
	assertFields(t, upstreamFiles(t, "fields/HyperConverged.v1beta1.tsv")[0], inV1beta1)
}

type pair struct{ From, To, Back *unstructured.Unstructured }

func TestPairsConvertAsUpstreamsDo(t *testing.T) {
	needsUpstream(t)
	c := harness.New(t, harness.Converting(), harness.Only(harness.HCO), harness.AllStopped())
	box := c.Sandbox("it calls the operator's port")
	address := box.Conversion().NextPort()
	box.ApplyCRD("hco/config/v1")
	c.Start(harness.HCO)
	convert := converter(t, c, address)

	for _, path := range upstreamFiles(t, "v1/pairs/*.yaml") {
		p, name := read[pair](t, path), filepath.Base(path)
		assert.Equal(t, essenceOf(p.To), essenceOf(convert(p.From, p.To)), "%s, there", name)
		assert.Equal(t, essenceOf(p.Back), essenceOf(convert(p.To, p.Back)), "%s, back", name)

		text, err := yaml.Marshal(p.From.Object)
		require.NoError(t, err)
		out, printed := c.Plugin(string(text), "convert", "-f", "-"), &unstructured.Unstructured{}
		require.Zero(t, out.Status, "%s: %s", name, out.Stderr)
		require.NoError(t, yaml.Unmarshal([]byte(out.Stdout), printed))
		assert.Equal(t, essenceOf(p.To), essenceOf(printed), "%s, by the plugin", name)
	}

	// Each path alone, with a mark for its value, arrives where upstream puts it.
	fields := fieldsOf(ourCRDs(t)["HyperConverged"], "v1beta1")
	for _, paths := range rows(t, upstreamFiles(t, "v1/paths.tsv")[0]) {
		from, to := strings.Split(paths[0], "."), strings.Split(paths[1], ".")
		isLeaf := len(fields["."+paths[0]].Properties) == 0
		if from[0] != "spec" || to[0] != "spec" || !isLeaf || strings.ContainsAny(paths[0], "[*") || strings.HasPrefix(paths[0], "spec.featureGates") {
			continue
		}
		obj, like := hyperConverged(), hyperConverged()
		like.SetAPIVersion(v1.GroupVersion.String())
		require.NoError(t, unstructured.SetNestedField(obj.Object, "mark", from...))
		got, _, _ := unstructured.NestedString(convert(obj, like).Object, to...)
		assert.Equal(t, "mark", got, "%s in %s", paths[0], paths[1])
	}
}

// converter calls the operator as the API server does. It converts an object into the version of another.
func converter(t *testing.T, c *harness.Cluster, address string) func(obj, like *unstructured.Unstructured) *unstructured.Unstructured {
	called := harness.WaitFor(c, the.CRD(v1beta1.CRDName), func(t *assert.CollectT, crd *crd) {
		assert.NotEmpty(t, crd.Spec.Conversion.Webhook.ClientConfig.CABundle)
	}).Spec.Conversion.Webhook.ClientConfig
	trust := &tls.Config{RootCAs: x509.NewCertPool(), ServerName: called.Service.Name + "." + called.Service.Namespace + ".svc"}
	trust.RootCAs.AppendCertsFromPEM(called.CABundle)
	caller := &http.Client{Transport: &http.Transport{TLSClientConfig: trust}}

	return func(obj, like *unstructured.Unstructured) *unstructured.Unstructured {
		review := apiextensionsv1.ConversionReview{Request: &apiextensionsv1.ConversionRequest{
			DesiredAPIVersion: like.GetAPIVersion(), Objects: []runtime.RawExtension{{Object: obj}},
		}}
		body, err := json.Marshal(review)
		require.NoError(t, err)
		response, err := caller.Post("https://"+address+*called.Service.Path, "application/json", bytes.NewReader(body))
		require.NoError(t, err)
		defer response.Body.Close()
		require.NoError(t, json.NewDecoder(response.Body).Decode(&review))
		require.Len(t, review.Response.ConvertedObjects, 1, review.Response.Result.Message)
		converted := &unstructured.Unstructured{}
		require.NoError(t, converted.UnmarshalJSON(review.Response.ConvertedObjects[0].Raw))
		return converted
	}
}

// essenceOf leaves out what we keep and upstream loses, and what comes from its Go types: nulls, empty objects
// and the spelling of durations.
func essenceOf(obj *unstructured.Unstructured) map[string]any {
	content := obj.DeepCopy().Object
	unstructured.RemoveNestedField(content, "metadata", "annotations", v1beta1.AnnotationV1beta1OnlyFields)
	var prune func(value any)
	prune = func(value any) {
		list, _ := value.([]any)
		for _, item := range list {
			prune(item)
		}
		object, _ := value.(map[string]any)
		for key, child := range object {
			prune(child)
			if duration, err := time.ParseDuration(fmt.Sprint(child)); err == nil && (key == "duration" || key == "renewBefore") {
				object[key] = duration.String()
			}
			if fields, isObject := child.(map[string]any); child == nil || isObject && len(fields) == 0 && meaninglessIfEmpty[key] ||
				key == "allowApplicationAwareClusterResourceQuota" && child == false {
				delete(object, key)
			}
		}
	}
	prune(content)
	return content
}

var meaninglessIfEmpty = map[string]bool{
	"annotations": true, "metadata": true, "status": true, "nodeInfo": true, "infra": true, "workloads": true,
	"applicationAwareConfig": true, "workloadSources": true,
}
