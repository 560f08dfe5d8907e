package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/diagnosis"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/maintenance"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/peers"
)

type installRun struct {
	*plugin
	install.Request
	path   string
	result installResult
}

// installResult is the schema of -o json.
type installResult struct {
	Finished bool `json:"finished"`
	// Stack is the last diagnosis, if the run came that far.
	Stack diagnosis.Node `json:"stack,omitzero"`
	// MachinesLeft still run on an old launcher.
	MachinesLeft []maintenance.Line `json:"machinesLeft,omitempty"`
}

func installCommand(p *plugin) *cobra.Command {
	i := &installRun{plugin: p}
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install or upgrade KubeVirt's and CDI's operators and Keelson, and wait until the stack is Available",
		Long: "Check the cluster, install the operators of KubeVirt and CDI if they are missing, install Keelson and a HyperConverged, and wait.\n" +
			"Run it again to upgrade: it then follows the machines' migrations too. It leaves alone a KubeVirt or a CDI that it did not install.",
		Example: `  # Install everything, with the images that 'make push' has published
  kubectl hco install --image-registry registry.example.com/keelson

  # Install with your own settings, on nodes without KVM
  kubectl hco install -f hyperconverged.yaml --emulation

  # Install without the internet
  kubectl hco install --kubevirt-manifest kubevirt-operator.yaml --cdi-manifest cdi-operator.yaml \
    --image-registry mirror.example.com/virt --peer-registry mirror.example.com/virt

  # Print what would be applied
  kubectl hco install --dry-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return i.run(cmd.Context()) },
	}
	sourceFlags(cmd, &i.Request)
	flags := cmd.Flags()
	flags.StringVarP(&i.path, "filename", "f", "", "The HyperConverged to apply (default: the cluster's, or else an empty one)")
	flags.StringVar(&i.PeerRegistry, "peer-registry", "", "Where the images of KubeVirt, CDI and the network add-ons are, if not where their manifests say")
	flags.BoolVar(&i.Emulation, "emulation", false, "Run virtual machines without KVM, which is slow")
	flags.BoolVar(&i.AllowDowngrade, "allow-downgrade", false, "Go on although the cluster has a newer Keelson")
	flags.BoolVar(&i.ForceConflicts, "force-conflicts", false, "Go on although that undoes edits of the operators' Deployments or namespaces")
	flags.BoolVar(&i.dryRun, "dry-run", false, "Print the YAML, and change nothing")
	timeoutFlag(cmd, 20*time.Minute)
	p.outputFlag(cmd)
	return cmd
}

// sourceFlags are those that choose what is installed.
func sourceFlags(cmd *cobra.Command, r *install.Request) {
	flags := cmd.Flags()
	flags.StringVar(&r.Registry, "image-registry", "", "Where Keelson's images are, if not where this build was published")
	flags.StringVar(&r.Releases, "releases-url", install.Releases, "Where the releases of KubeVirt, CDI and the network add-ons are downloaded from")
	flags.BoolVar(&r.Stub, "cdi-stub", false, "Use Keelson's CDI stub, which moves no data, in place of the real CDI")
	flags.BoolVar(&r.NetworkAddons, "network-addons", false, "Add the network add-ons: Multus, the Linux bridge and KubeMacPool")
	r.Choices = map[*install.Peer]*install.Choice{}
	for _, peer := range install.Peers {
		choice, version, file := &install.Choice{}, peer.Name+"-version", peer.Name+"-manifest"
		r.Choices[peer] = choice
		flags.StringVar(&choice.Version, version, "", fmt.Sprintf("The release of %s (default: whichever fits the cluster of %s)",
			peer.Deployment, strings.Join(slices.Sorted(slices.Values(peer.Releases)), ", ")))
		flags.StringVar(&choice.Manifest, file, "", "A file or URL in place of the published "+strings.Join(peer.Files, " + "))
		cmd.MarkFlagsMutuallyExclusive(version, file)
	}
	cmd.MarkFlagsMutuallyExclusive("cdi-stub", "cdi-version", "cdi-manifest")
	r.Read = func(ctx context.Context, source string) ([]*unstructured.Unstructured, error) {
		return readFrom(ctx, source, manifest.Objects)
	}
}

func (i *installRun) run(ctx context.Context) error {
	if err := i.readRequest(ctx); err != nil {
		return err
	}
	c, err := i.connect(ctx)
	if err != nil {
		return err
	}
	planned, err := i.plan(ctx, c)
	if err != nil {
		return failed(err)
	}
	i.notes("note", planned.Notes)
	i.notes("warning", planned.Warnings)
	if err := i.checkFirst(ctx, c, planned); err != nil {
		return err
	}
	if i.dryRun {
		return i.printObjects(planned.Objects...)
	}
	if i.output == "" {
		return i.apply(ctx, c, planned)
	}
	document := i.Out
	i.Out = i.ErrOut // All but the result is progress.
	err = i.apply(ctx, c, planned)
	i.result.Finished = err == nil
	fmt.Fprint(document, i.output.format(i.result, nil))
	return err
}

func (i *installRun) apply(ctx context.Context, c *cluster.Client, planned *install.Plan) error {
	if err := runner(c, i.Out).Run(ctx, planned.Query(), planned.Steps); err != nil {
		return failed(fmt.Errorf("%w\nrun it again to go on", err))
	}
	fmt.Fprintln(i.Out, "Waiting until the stack is healthy:")
	verdict := i.awaitHealth(ctx, c, func(root diagnosis.Node) diagnosis.Node {
		i.result.Stack = root.Expecting(manager.Version(), planned.Versions)
		return i.result.Stack
	})
	if !errors.Is(verdict, exit{}) {
		return verdict
	}
	return i.followUpdates(ctx, c)
}

func (i *installRun) readRequest(ctx context.Context) error {
	for _, registry := range []string{i.Registry, i.PeerRegistry} {
		if strings.Contains(registry, "://") {
			return fmt.Errorf("a registry must have no scheme: %q", registry)
		}
	}
	if i.path == "" {
		return nil
	}
	file, err := i.readWithWarnings(ctx, i.path)
	i.File = &file
	return err
}

func (i *installRun) plan(ctx context.Context, c *cluster.Client) (*install.Plan, error) {
	if err := plan.RequireAdmin(ctx, c, "an install"); err != nil {
		return nil, err
	}
	namespace, err := i.chooseNamespace(ctx, c)
	if err != nil {
		return nil, err
	}
	*i.flags.Namespace = namespace // The wait looks there too.
	if i.File != nil {
		i.File.Namespace = namespace
		report, err := previewFile(ctx, c, *i.File, applying{byInstall: true})
		if err != nil {
			return nil, mistaken(ctx, err)
		}
		for _, consequence := range report.Consequences() {
			i.note("warning: the file " + consequence)
		}
	}
	s, err := install.Query(namespace).Observe(ctx, c)
	if err != nil {
		return nil, err
	}
	kubernetes, err := c.KubernetesVersion()
	if err != nil {
		return nil, err
	}
	planned, err := install.NewPlan(s, kubernetes, i.Request, func(peer *install.Peer, release string) (peers.Manifest, error) {
		m, err := i.Fetch(ctx, peer, release)
		return m, mistaken(ctx, err)
	})
	if err != nil {
		return nil, err
	}
	return planned, planned.Check(ctx, c)
}

// chooseNamespace puts new operators where the HyperConverged is meant to be.
func (i *installRun) chooseNamespace(ctx context.Context, c client.Reader) (string, error) {
	asked := *i.flags.Namespace
	if i.File != nil {
		asked = i.File.Namespace
	}
	installed, err := cluster.FindNamespace(ctx, c)
	switch {
	case asked == "" || installed == "" || asked == installed:
		return cmp.Or(asked, installed, kube.DefaultNamespace), err
	case *i.flags.Namespace == "":
		return "", refused("%s", health.MisplacedWarning(asked, installed))
	}
	return "", refused("the operators are installed in the namespace %s: leave -n out", installed)
}
