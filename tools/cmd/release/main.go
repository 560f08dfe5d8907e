// Command release builds what Keelson ships. The targets in mk/release.mk run it.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"keelson.dev/tools/internal/release"
)

const usage = `Usage: release COMMAND [FLAGS] [-- GO BUILD FLAGS]

  images           Write an image archive for each operator and platform
  push             Publish a multi-architecture image for each operator
  dist             Write manifests, Helm charts, binaries, the krew manifest, OLM bundles and checksums
  bundle           Write the OLM bundle
  bundle-validate  Check an OLM bundle
  catalog          Write the file-based catalog of an OLM bundle
  switch-v1        Split the generated CRD of the HyperConverged into the bases with v1 off and on
  reference        Write the pages that list the HyperConverged's fields

Run it at the root of the repository. The flags are:

`

// root is the repository.
const root = "."

var commands = map[string]func(context.Context, options) error{
	"images":          saveImages,
	"push":            pushImages,
	"dist":            writeDist,
	"bundle":          writeBundle,
	"bundle-validate": validateBundle,
	"catalog":         writeCatalog,
	"switch-v1":       switchV1,
	"reference":       writeReference,
}

type options struct {
	release    release.Release
	dir        string
	platforms  string
	buildFlags []string

	pluginPlatforms, url   string
	bundleDir, bundleImage string

	kubeVirtManifests, cdiManifests string
}

func main() {
	var opts options
	flags := flag.NewFlagSet("release", flag.ExitOnError)
	flags.StringVar(&opts.release.Version, "version", "", "The version, which is also the tag of the images.")
	flags.StringVar(&opts.release.Registry, "registry", "", "What precedes an operator's name in its image.")
	flags.StringVar(&opts.dir, "dir", ".", "The folder to write, or to check.")
	flags.StringVar(&opts.platforms, "platforms", "", "What to compile for, such as 'linux/amd64 linux/arm64'.")
	flags.StringVar(&opts.pluginPlatforms, "plugin-platforms", "", "What else to compile the kubectl plugin for, such as 'darwin/arm64'.")
	flags.StringVar(&opts.url, "url", "", "Where the files of dist will be published.")
	flags.StringVar(&opts.kubeVirtManifests, "kubevirt-manifests", "", "Files or URLs of kubevirt-operator.yaml for the chart of the whole stack, separated by spaces.")
	flags.StringVar(&opts.cdiManifests, "cdi-manifests", "", "The same of cdi-operator.yaml.")
	flags.StringVar(&opts.bundleDir, "bundle", "bundle", "The folder of the bundle that the catalog offers.")
	flags.StringVar(&opts.bundleImage, "bundle-image", "", "The image of that bundle.")
	flags.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flags.PrintDefaults()
	}
	if len(os.Args) < 2 || commands[os.Args[1]] == nil {
		flags.Usage()
		os.Exit(2)
	}
	_ = flags.Parse(os.Args[2:]) // exits on an error
	opts.buildFlags = flags.Args()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := commands[os.Args[1]](ctx, opts)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}
