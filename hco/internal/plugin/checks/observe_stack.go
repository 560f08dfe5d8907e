package checks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	hcoconfig "keelson.dev/hco/config"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	sspconfig "keelson.dev/ssp/config"
)

// componentState is what there is of one component.
type componentState struct {
	installed.Found
	installed bool
	// definition is its CRD, if it is installed.
	definition metav1.Object
}

// specs are those of the components, with the user's patches applied.
type specs struct {
	kubeVirt foreign.KubeVirtSpec
	cdi      cdiv1.CDISpec
	ssp      sspv1.SSPSpec
}

// observeStack works out what HCO would render, and needs the facts about the install and the cluster for that.
func (seen *Observation) observeStack(ctx context.Context, o *observer, opts Options) error {
	in, err := seen.chooseHyperConverged(opts)
	if err != nil {
		return err
	}
	seen.components = map[string]fact[componentState]{}
	for _, c := range component.All {
		seen.components[c.Kind] = factOf(observeComponent(ctx, o, c, in.HyperConverged))
	}

	var rendering cluster.Rendering
	err = o.ask(func() (err error) {
		rendering, err = cluster.ObserveRendering(ctx, o.client, in.HyperConverged, in.Undecodable)
		return err
	})
	seen.input = rendering.Input
	if err != nil {
		// Most checks need only the spec and the Nodes, so they go on for a user who may not read the components.
		in.Cluster = topology.Describe(seen.nodes.value, in.Spec.Workloads.NodePlacement)
		seen.input = component.WithPreviousValues(in, nil)
	}
	if ssp := component.Named("SSP"); ssp.IsCustomized(in.HyperConverged) && (seen.pre || seen.skew.PluginIsNewer()) {
		if err := seen.useShippedSchema(ssp); err != nil {
			return err
		}
	}
	seen.rendered = factOf(render(seen.input))
	seen.handOvers = map[string]fact[finding.Finding]{}
	for _, c := range component.All {
		if offered := seen.components[c.Kind].value.Offered; offered != nil {
			seen.handOvers[c.Kind] = factOf(installed.CheckHandOver(ctx, o, c, offered, seen.input))
		}
	}
	if seen.skew.PluginIsNewer() {
		seen.upgrade.err = err
		if err == nil {
			seen.upgrade = factOf(preview.NewReport(ctx, o.client, rendering))
		}
	}
	return nil
}

// chooseHyperConverged takes the one that was given, or else the one in the cluster, or else an empty one.
func (seen *Observation) chooseHyperConverged(opts Options) (in settings.Input, _ error) {
	sample, err := hcoconfig.Files.ReadFile("sample.yaml")
	if err != nil {
		return in, err
	}
	empty, err := manifest.Read(bytes.NewReader(sample))
	if err != nil {
		return in, err
	}
	in = settings.Input{HyperConverged: empty.HyperConverged, OperatorVersion: seen.skew.Plugin}
	if seen.applied.value != nil {
		applied := stored.Decode(seen.applied.value)
		in.HyperConverged, in.Undecodable = applied.HyperConverged, applied.Undecodable
		seen.wording, seen.skew.Installed = applied.Wording(), installedVersion(applied.HyperConverged)
	}
	if opts.HyperConverged != nil {
		uid, status := in.UID, in.Status // They tell which components are ours.
		in.HyperConverged, in.Undecodable = opts.HyperConverged.DeepCopy(), nil
		in.UID, in.Status = uid, status
	}
	seen.assumed = seen.applied.value == nil && opts.HyperConverged == nil
	seen.wording, in.Namespace = *cmp.Or(opts.Wording, &seen.wording), seen.namespace
	return in, nil
}

func observeComponent(ctx context.Context, live client.Reader, c component.Component, hc *hcov1.HyperConverged) (s componentState, _ error) {
	definition, err := kube.Definition(ctx, live, c.APIKind())
	if err != nil {
		return s, err
	}
	if definition != nil {
		s.installed, s.definition = true, definition
		s.Found, err = installed.Find(ctx, live, c, hc, "")
	}
	return s, err
}

// useShippedSchema goes by the CRD that an install or upgrade with this plugin would apply.
func (seen *Observation) useShippedSchema(ssp component.Component) error {
	text, err := sspconfig.Files.ReadFile("crd/ssp.kubevirt.io_ssps.yaml")
	crd := &unstructured.Unstructured{}
	err = errors.Join(err, yaml.Unmarshal(text, crd))
	schemas := map[string]served.Schema{}
	maps.Copy(schemas, seen.input.Schemas)
	schemas[ssp.Kind], seen.input.Schemas = served.SchemaOf(crd, ssp.Version), schemas
	return err
}

func render(in settings.Input) (s specs, _ error) {
	into := func(kind string, typed any) error {
		obj, err := component.Named(kind).Render(in)
		if err != nil {
			return fmt.Errorf("%s cannot be rendered: %w", kind, err)
		}
		return decode.Into(preview.Spec(obj), typed)
	}
	err := cmp.Or(into(component.KubeVirtKind, &s.kubeVirt), into("CDI", &s.cdi), into("SSP", &s.ssp))
	return s, err
}
