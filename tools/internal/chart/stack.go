package chart

import (
	"encoding/json"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/peers"
	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/release"
)

// StackName is that of the chart of the whole stack.
const StackName = release.Name + "-stack"

// GenerateStack is [Generate] for the chart that also installs KubeVirt and CDI. It carries each of the manifests.
// Its default is the first of a peer's that supports the cluster's Kubernetes.
func GenerateStack(root string, rel release.Release, manifests []peers.Manifest) (archive.Files, error) {
	data, err := peerFiles(manifests)
	if err != nil {
		return nil, err
	}
	c, err := keelson(root, rel)
	if err != nil {
		return nil, err
	}
	c.Name, c.Description = StackName, "KubeVirt, CDI, and the operators that keep them working"

	added, err := embeddedFiles("stack")
	if err != nil {
		return nil, err
	}
	added[valuesFile] = append(added[valuesFile], c.content[valuesFile]...)
	if added[schemaFile], err = withProperty(c.content[schemaFile], peersName, added[schemaFile]); err != nil {
		return nil, err
	}
	maps.Copy(c.content, added)
	if err := c.addSubchart(peersName, "", data); err != nil {
		return nil, err
	}
	return c.files()
}

// withProperty adds the schema of one value to that of all.
func withProperty(valuesSchema []byte, name string, propertySchema []byte) ([]byte, error) {
	var schema, property map[string]any
	if err := json.Unmarshal(valuesSchema, &schema); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(propertySchema, &property); err != nil {
		return nil, err
	}
	if err := unstructured.SetNestedMap(schema, property, "properties", name); err != nil {
		return nil, err
	}
	return json.Marshal(schema)
}
