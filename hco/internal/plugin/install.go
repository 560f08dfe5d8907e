package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plugin/diagnosis"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/hco/internal/plugin/target"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
)

type installRun struct {
	*plugin
	install.Request
	path    string
	dryRun  bool
	timeout time.Duration
}

func installCommand(p *plugin) *cobra.Command {
	i := &installRun{plugin: p}
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install or upgrade KubeVirt's and CDI's operators and Keelson, and wait until the stack is Available",
		Long: "Check the cluster, install the operators of KubeVirt and CDI if they are missing, install Keelson and a HyperConverged, and wait.\n" +
			"Run it again to upgrade. It leaves alone a KubeVirt or a CDI that it did not install.",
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
	flags.StringVar(&i.PeerRegistry, "peer-registry", "", "Where the images of KubeVirt and CDI are, if not where their manifests say")
	flags.BoolVar(&i.Emulation, "emulation", false, "Run virtual machines without KVM, which is slow")
	flags.BoolVar(&i.AllowDowngrade, "allow-downgrade", false, "Go on although the cluster has a newer Keelson")
	flags.BoolVar(&i.ForceConflicts, "force-conflicts", false, "Go on although that undoes edits of the operators' Deployments or namespaces")
	flags.BoolVar(&i.dryRun, "dry-run", false, "Print the YAML, and change nothing")
	flags.DurationVar(&i.timeout, "timeout", 20*time.Minute, "How long the steps and the wait may take together")
	return cmd
}

// sourceFlags are those that choose what is installed.
func sourceFlags(cmd *cobra.Command, r *install.Request) {
	flags := cmd.Flags()
	flags.StringVar(&r.Registry, "image-registry", "", "Where Keelson's images are, if not where this build was published")
	flags.StringVar(&r.Releases, "releases-url", install.Releases, "Where the releases of KubeVirt and CDI are downloaded from")
	flags.BoolVar(&r.Stub, "cdi-stub", false, "Use Keelson's CDI stub, which moves no data, in place of the real CDI")
	r.Choices = map[*install.Peer]*install.Choice{}
	for _, peer := range install.Peers {
		choice, version, file := &install.Choice{}, peer.Name()+"-version", peer.Name()+"-manifest"
		r.Choices[peer] = choice
		flags.StringVar(&choice.Version, version, "", fmt.Sprintf("The release of %s (default %s)", peer.Kind, peer.Tested))
		flags.StringVar(&choice.Manifest, file, "", fmt.Sprintf("A file or URL in place of the published %s-operator.yaml", peer.Name()))
		cmd.MarkFlagsMutuallyExclusive(version, file)
	}
	cmd.MarkFlagsMutuallyExclusive("cdi-stub", "cdi-version", "cdi-manifest")
	r.Read = func(ctx context.Context, source string) ([]*unstructured.Unstructured, error) {
		return readFrom(ctx, source, manifest.Objects)
	}
}

func (i *installRun) run(ctx context.Context) error {
	c, err := i.connect()
	if err != nil {
		return err
	}
	plan, err := i.plan(ctx, c)
	if err != nil {
		return err
	}
	for _, note := range plan.Notes {
		i.note("note: " + note)
	}
	for _, warning := range plan.Warnings {
		i.note("warning: " + warning)
	}
	if err := i.checkFirst(ctx, plan.HyperConverged); err != nil {
		return err
	}
	if i.dryRun {
		return i.print(plan.Objects)
	}

	ctx, cancel := context.WithTimeout(ctx, i.timeout)
	defer cancel()
	if err := steps.Run(ctx, i.Out, plan.Steps); err != nil {
		return exit{status: exitNo, cause: fmt.Errorf("%w\nrun it again to go on", err)}
	}
	fmt.Fprintln(i.Out, "Waiting until the stack is healthy:")
	return i.awaitHealth(ctx, func(root diagnosis.Node) diagnosis.Node { return root.Expecting(manager.Version(), plan.Versions) })
}

func (i *installRun) plan(ctx context.Context, c client.Client) (install.Plan, error) {
	for _, registry := range []string{i.Registry, i.PeerRegistry} {
		if strings.Contains(registry, "://") {
			return install.Plan{}, fmt.Errorf("a registry must have no scheme: %q", registry)
		}
	}
	if i.path != "" {
		file, err := i.readWithWarnings(ctx, i.path)
		if err != nil {
			return install.Plan{}, err
		}
		i.File = &file
	}
	if err := install.RequireAdmin(ctx, c, "an install"); err != nil {
		return install.Plan{}, refusedOrUnreachable(err)
	}
	if err := i.chooseNamespace(); err != nil {
		return install.Plan{}, err
	}
	if i.File != nil {
		i.File.Namespace = i.Namespace
		if err := i.previewFile(ctx, c); err != nil {
			return install.Plan{}, err
		}
	}
	plan, err := install.NewPlan(ctx, c, i.Request)
	if errors.As(err, &install.SourceError{}) {
		return plan, err
	}
	return plan, refusedOrUnreachable(err)
}

// previewFile refuses a mistake, and warns of what the file would do to a stack that exists.
func (i *installRun) previewFile(ctx context.Context, c client.Client) error {
	cluster, err := validate(ctx, c, *i.File)
	if err != nil {
		return err
	}
	report, err := cluster.Report(ctx, c)
	for _, consequence := range report.Consequences() {
		i.note("warning: the file " + consequence)
	}
	return err
}

// chooseNamespace puts new operators where the HyperConverged is meant to be.
func (i *installRun) chooseNamespace() error {
	asked, installed := *i.flags.Namespace, i.home()
	if i.File != nil {
		asked = i.File.Namespace
	}
	switch {
	case asked == "" || installed == "" || asked == installed:
	case *i.flags.Namespace == "":
		return exit{status: exitNo, cause: errors.New(health.MisplacedWarning(asked, installed))}
	default:
		return exit{status: exitNo, cause: fmt.Errorf("the operators are installed in the namespace %s: leave -n out", installed)}
	}
	i.Namespace = cmp.Or(asked, installed, kube.DefaultNamespace)
	*i.flags.Namespace = i.Namespace // The checks and the wait look there too.
	return nil
}

func (i *installRun) print(objects []*unstructured.Unstructured) error {
	for _, obj := range objects {
		text, err := terminal.YAML(obj.Object)
		if err != nil {
			return err
		}
		fmt.Fprintf(target.Below(i.Out), "---\n%s", text)
	}
	return nil
}
