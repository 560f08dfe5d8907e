package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/terminal"
)

type convertRun struct {
	*plugin
	paths   []string
	version string
}

func convertCommand(p *plugin) *cobra.Command {
	r := &convertRun{plugin: p}
	cmd := &cobra.Command{
		Use:   "convert -f FILE",
		Short: "Print a HyperConverged in the other API version, or make one of your KubeVirt and CDI, with no cluster",
		Example: `  # Go over to v1
  kubectl hco convert -f hyperconverged.yaml > hyperconverged-v1.yaml

  # Make the HyperConverged that keeps every setting of a plain install
  kubectl hco convert -f kubevirt.yaml -f cdi.yaml > hyperconverged.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return r.run(cmd.Context()) },
	}
	cmd.Flags().StringArrayVarP(&r.paths, "filename", "f", nil, "A YAML or JSON file, a folder or URL, or - for standard input; repeat it for several")
	cmd.Flags().StringVar(&r.version, "to", "", "The version to print, v1 or v1beta1; by default, the one that the file is not in, or v1beta1 for a plain install")
	_ = cmd.MarkFlagRequired("filename")
	return cmd
}

func (r *convertRun) run(ctx context.Context) error {
	var found manifest.File
	var others []*unstructured.Unstructured
	for _, path := range r.paths {
		file, err := r.readWithWarnings(ctx, path)
		if err != nil && !errors.Is(err, manifest.ErrNone) {
			return err
		}
		if err == nil {
			found = file
		}
		others = append(others, file.Others...)
	}

	otherVersion := stored.Kind.Version
	if found.Written != nil && !convert.IsV1(found.Written) {
		otherVersion = stored.KindV1.Version
	}
	group := stored.Kind.Group + "/"
	apiVersion := group + strings.TrimPrefix(cmp.Or(r.version, otherVersion), group)
	if convert.To[apiVersion] == nil {
		return fmt.Errorf("--to must be v1 or v1beta1, not %q", r.version)
	}
	if found.Written == nil {
		return about(strings.Join(r.paths, ", "), r.convertPlain(others, apiVersion))
	}

	converted, notes, err := found.In(apiVersion)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		notes = append(notes, fmt.Sprintf("the file's other objects (%d) are left out", len(others)))
	}
	r.notes("note", notes)
	return r.printObject(converted)
}

func (p *plugin) printObject(obj *unstructured.Unstructured) error {
	text, err := terminal.YAML(obj.Object)
	fmt.Fprintf(p.Out, "%s", text)
	return err
}
