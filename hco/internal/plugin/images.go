package plugin

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/smoke"
	"keelson.dev/hco/internal/plugin/terminal"
)

// image is one entry of -o json.
type image struct {
	// For is Keelson, KubeVirt, CDI, golden image or test.
	For      string `json:"for"`
	Image    string `json:"image"`
	Mirrored string `json:"mirrored,omitempty"`
}

func imagesCommand(p *plugin) *cobra.Command {
	var request install.Request
	var mirror string
	cmd := &cobra.Command{
		Use:   "images",
		Short: "List the images that an install needs, to mirror them; it needs no cluster",
		Example: `  # List them
  kubectl hco images

  # Copy each to its place in a mirror
  kubectl hco images --mirror mirror.example.com | while read -r from to; do skopeo copy --all "docker://$from" "docker://$to"; done`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if strings.Contains(mirror, "://") {
				return fmt.Errorf("--mirror must have no scheme: %q", mirror)
			}
			images, err := listImages(cmd.Context(), request, strings.TrimSuffix(mirror, "/"))
			if err != nil {
				return err
			}
			p.printResult(images, func() (text string) {
				for _, each := range images {
					text += terminal.Text(strings.TrimSpace(each.Image+" "+each.Mirrored)) + "\n"
				}
				return text
			})
			return nil
		},
	}
	sourceFlags(cmd, &request)
	cmd.Flags().StringVar(&mirror, "mirror", "", "Also print the name of each image in this registry")
	p.outputFlag(cmd)
	return cmd
}

func listImages(ctx context.Context, r install.Request, mirror string) (images []image, _ error) {
	add := func(part, name, mirrored string) {
		if mirror == "" {
			mirrored = ""
		}
		images = append(images, image{part, name, mirrored})
	}
	for _, name := range (install.Options{Registry: r.Registry, Stub: r.Stub}).Images() {
		add("Keelson", name, install.Moved(name, mirror+"/keelson"))
	}
	for _, peer := range install.Peers {
		if peer == install.CDI && r.Stub {
			continue
		}
		m, err := r.Fetch(ctx, peer)
		if err != nil {
			return nil, err
		}
		for _, name := range m.Images() {
			add(peer.Kind, name, install.Moved(name, mirror+"/kubevirt"))
		}
	}
	for _, source := range goldenimages.BuiltInSources(mirror) {
		add("golden image", source.Published, source.Mirrored)
	}
	add("test", smoke.DefaultContainerDisk, install.Moved(smoke.DefaultContainerDisk, mirror+"/kubevirt"))
	return images, nil
}
