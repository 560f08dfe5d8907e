package bundle

import (
	_ "embed" // for the base and the icon
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/blang/semver/v4"
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/tools/internal/release"
)

//go:embed base.yaml
var base []byte

//go:embed icon.svg
var icon []byte

// examples holds a sample resource for each operator, in JSON.
type examples struct {
	all []json.RawMessage
	// first is the one that the user creates after installing.
	first json.RawMessage
}

func readExamples(root string, operators []release.Operator) (examples, error) {
	var e examples
	for _, op := range operators {
		path := filepath.Join(root, string(op), "config", "sample.yaml")
		text, err := os.ReadFile(path)
		if err != nil {
			return examples{}, err
		}
		example, err := yaml.YAMLToJSONStrict(text)
		if err != nil {
			return examples{}, fmt.Errorf("%s: %w", path, err)
		}
		e.all = append(e.all, example)
		if op == release.HCO {
			e.first = example
		}
	}
	return e, nil
}

func newCSV(rel release.Release, c *content, e examples) (*olm.ClusterServiceVersion, error) {
	csv := &olm.ClusterServiceVersion{}
	err := yaml.UnmarshalStrict(base, csv)
	if err != nil {
		return nil, fmt.Errorf("base.yaml: %w", err)
	}
	csv.Name = release.Name + ".v" + rel.Version
	spec := &csv.Spec
	if spec.Version.Version, err = semver.Parse(rel.Version); err != nil {
		return nil, fmt.Errorf("OLM needs a version such as 1.2.3, not %q: %w", rel.Version, err)
	}
	if spec.CustomResourceDefinitions, err = describeCRDs(spec.CustomResourceDefinitions.Owned, c.crds); err != nil {
		return nil, err
	}
	spec.Icon = []olm.Icon{{Data: base64.StdEncoding.EncodeToString(icon), MediaType: "image/svg+xml"}}
	spec.InstallStrategy.StrategySpec = c.strategy
	spec.WebhookDefinitions = c.webhooks
	for _, deployment := range c.strategy.DeploymentSpecs {
		for _, container := range deployment.Spec.Template.Spec.Containers {
			spec.RelatedImages = append(spec.RelatedImages, olm.RelatedImage{Name: container.Name, Image: container.Image})
		}
	}

	almExamples, err := json.MarshalIndent(e.all, "", "  ")
	if err != nil {
		return nil, err
	}
	internalObjects, err := json.Marshal(components(spec.CustomResourceDefinitions.Owned))
	if err != nil {
		return nil, err
	}
	maps.Copy(csv.Annotations, map[string]string{
		"alm-examples":   string(almExamples),
		"containerImage": rel.Image(release.HCO),
		// Any earlier version upgrades straight to this one.
		olm.SkipRangeAnnotationKey:                        ">=0.0.0 <" + rel.Version,
		"operatorframework.io/suggested-namespace":        release.Namespace,
		"operatorframework.io/initialization-resource":    string(e.first),
		"operators.operatorframework.io/internal-objects": string(internalObjects),
	})
	return csv, nil
}

// components names the CRDs whose resources HCO creates, so that a console does not offer them.
func components(owned []olm.CRDDescription) []string {
	var names []string
	for _, crd := range owned {
		if crd.Name != hcov1.CRDName {
			names = append(names, crd.Name)
		}
	}
	return names
}
