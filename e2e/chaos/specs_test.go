package chaos

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

const (
	otherTemplatesNamespace = "other-templates"

	// These are the imports that the search fills.
	firstBuild  = "own-010101010101"
	secondBuild = "own-020202020202"
	armBuild    = "multi-arm64-010101010101"

	retainingSpec = "the image retained"
)

type spec struct {
	fields string
	// serves are the imports that its DataSources lead to.
	serves []string
}

// specs each say how they differ from the defaults.
var specs = map[string]spec{
	"nothing special":       {`dataImportCronTemplates: []`, nil},
	"no imports":            {`enableCommonBootImageImport: false, dataImportCronTemplates: []`, nil},
	"an own image":          {withImage("@daily", pinned), []string{firstBuild}},
	"another schedule":      {withImage("@hourly", pinned) + `, scratchSpaceStorageClass: fast, defaultCPUModel: EPYC`, []string{firstBuild}},
	"the templates shifted": {withImage("@daily", pinned) + `, commonTemplatesNamespace: ` + otherTemplatesNamespace, []string{firstBuild}},
	retainingSpec:           {strings.Replace(withImage("@daily", pinned), "None", "All", 1), []string{firstBuild}},
	"another build": {
		strings.Replace(withImage("@daily", "@"+harness.Digest(2)), "None", "None, importsToKeep: 1", 1), []string{secondBuild},
	},
	"several architectures": {
		`featureGates: {enableMultiArchBootImageImport: true}, ` + strings.NewReplacer(
			"name: own", "name: multi, annotations: {ssp.kubevirt.io/dict.architectures: 'amd64,arm64'}", "Source: own", "Source: multi",
		).Replace(withImage("@daily", pinned)),
		[]string{armBuild},
	},
}

// edits are the changes of the spec, and of the Nodes that it is rendered for.
func edits() (steps []step) {
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		steps = append(steps, step{"set the spec to " + name, func(s *search) { s.setSpec(name) }})
	}
	return steps
}

// slips are what is wrong only for a moment.
func slips() (steps []step) {
	for _, name := range []string{"nothing special", "no imports", "another build"} {
		steps = append(steps, step{"the spec with " + name + " comes and goes", func(s *search) {
			meant := s.spec
			s.setSpec(name)
			s.pause(pick(s.random, 0, 300*time.Millisecond, 2*time.Second))
			s.setSpec(meant)
		}})
	}
	return append(steps,
		step{"the only arm64 node goes and comes back", func(s *search) {
			s.moveTo("several architectures")
			s.images.unwant(armBuild)
			s.Delete(worker("arm64"))
			s.pause(pick(s.random, 300*time.Millisecond, 3*time.Second))
			s.Create(worker("arm64"))
		}},
		step{"an image is retained, and a template that retains nothing takes its name", func(s *search) {
			s.moveTo(retainingSpec)
			s.setSpec(pick(s.random, "an own image", "another build", "nothing special"))
		}},
		step{"an update is imported", func(s *search) { s.moveTo("another build") }},
	)
}

func (s *search) setSpec(name string) {
	s.spec = name
	s.images.follow(specs[name].serves)
	s.mayBeRetained = s.mayBeRetained || name == retainingSpec
	wanted := s.Decode(manifest(`{` + specs[name].fields + `}`))[0]
	s.must(func() error {
		hc := s.Unstructured(the.HyperConverged())
		if err := s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(hc), hc); err != nil {
			return err
		}
		hc.Object["spec"] = wanted.Object["spec"]
		return s.Client.Update(s.t.Context(), hc)
	})
}

// moveTo waits until a spec is in force, with its images.
func (s *search) moveTo(name string) {
	s.setSpec(name)
	s.judge()
	s.importImages()
}

func worker(architecture string) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("worker-", architecture), Labels: map[string]string{"node-role.kubernetes.io/worker": ""}},
		Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{Architecture: architecture}},
	}
}
