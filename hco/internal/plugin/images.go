package plugin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/smoke"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/peers"
)

// image is one entry of -o json.
type image struct {
	// For is Keelson, KubeVirt, CDI, NetworkAddonsConfig, golden image or test.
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
		Long: "List the images that an install needs, to mirror them. It needs no cluster, so it covers each release of KubeVirt and CDI\n" +
			"that an install may pick, unless you name one.",
		Example: `  # List them
  kubectl hco images

  # Copy each to its place in a mirror
  kubectl hco images --mirror mirror.example.com | while read -r from to; do skopeo copy --all "docker://$from" "docker://$to"; done`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if strings.Contains(mirror, "://") {
				return fmt.Errorf("--mirror must have no scheme: %q", mirror)
			}
			images, err := p.listImages(cmd.Context(), request, strings.TrimSuffix(mirror, "/"))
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

func (p *plugin) listImages(ctx context.Context, r install.Request, mirror string) (images []image, _ error) {
	add := func(part, name, mirrored string) {
		if mirror == "" {
			mirrored = ""
		}
		images = append(images, image{part, name, mirrored})
	}
	for _, name := range (install.Options{Registry: r.Registry, Stub: r.Stub}).Images() {
		add("Keelson", name, peers.Moved(name, mirror+"/keelson"))
	}
	for _, peer := range install.Peers {
		names, err := p.imagesOf(ctx, r, peer)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			add(peer.Kind, name, peers.Moved(name, mirror+"/kubevirt"))
		}
	}
	for _, source := range goldenimages.BuiltInSources(mirror) {
		add("golden image", source.Published, source.Mirrored)
	}
	add("test", smoke.DefaultContainerDisk, peers.Moved(smoke.DefaultContainerDisk, mirror+"/kubevirt"))
	return images, nil
}

// imagesOf covers each release that an install may pick, unless the user has chosen one.
func (p *plugin) imagesOf(ctx context.Context, r install.Request, peer *install.Peer) (images []string, _ error) {
	if !r.Wants(peer) {
		return nil, nil
	}
	releases := peer.Releases
	if r.IsChosen(peer) {
		releases = releases[:1]
	}
	for i, release := range releases {
		m, err := r.Fetch(ctx, peer, release)
		switch {
		case i > 0 && r.Releases != install.Releases && errors.Is(err, fs.ErrNotExist):
			p.note(fmt.Sprintf("warning: %s %s is left out, since %s does not have it", peer.Kind, release, r.Releases))
		case err != nil:
			return nil, err
		case peer == install.KubeVirt:
			kubeVirt := install.ReleaseOf(m)
			images = append(images, kubeVirt.Pulls("", kubeVirt.DefaultGates())...)
			if unlisted := kubeVirt.Unlisted(kubeVirt.DefaultGates()); unlisted != "" {
				p.note("warning: " + unlisted)
			}
		default:
			images = append(images, m.Images()...)
		}
	}
	return images, nil
}
