package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"

	"keelson.dev/shared/peers"
	"keelson.dev/tools/internal/bundle"
	"keelson.dev/tools/internal/dist"
	"keelson.dev/tools/internal/image"
	"keelson.dev/tools/internal/manifest"
	"keelson.dev/tools/internal/program"
	"keelson.dev/tools/internal/reference"
	"keelson.dev/tools/internal/release"
)

func saveImages(ctx context.Context, opts options) error {
	sets, err := compile(ctx, opts)
	if err != nil {
		return err
	}
	for _, programs := range sets {
		for _, op := range release.Operators() {
			path, err := image.Save(opts.dir, opts.release, op, programs)
			if err != nil {
				return err
			}
			fmt.Println(path)
		}
	}
	return nil
}

func pushImages(ctx context.Context, opts options) error {
	sets, err := compile(ctx, opts)
	if err != nil {
		return err
	}
	for _, op := range release.Operators() {
		digest, err := image.Push(ctx, authn.DefaultKeychain, opts.release, op, sets)
		if err != nil {
			return err
		}
		fmt.Printf("%s@%s\n", opts.release.Image(op), digest)
	}
	return nil
}

func writeDist(ctx context.Context, opts options) error {
	manifests, err := readPeers(ctx, opts)
	if err != nil {
		return err
	}
	sets, err := compile(ctx, opts)
	if err != nil {
		return err
	}
	plugins, err := compilePlugins(ctx, opts, sets)
	if err != nil {
		return err
	}
	files, err := dist.Assemble(dist.Source{Root: root, Release: opts.release, Programs: sets, Plugins: plugins, URL: opts.url, Peers: manifests})
	if err != nil {
		return err
	}
	if err := files.Write(opts.dir); err != nil {
		return err
	}
	for _, path := range files.Paths() {
		fmt.Println(filepath.Join(opts.dir, path))
	}
	return nil
}

// readPeers comes before the compiling, which can take minutes.
func readPeers(ctx context.Context, opts options) ([]peers.Manifest, error) {
	if (strings.TrimSpace(opts.kubeVirtManifests) == "") != (strings.TrimSpace(opts.cdiManifests) == "") {
		return nil, errors.New("the chart of the whole stack needs both KUBEVIRT_MANIFEST and CDI_MANIFEST")
	}
	kubeVirt, err := manifest.ReadPeer(ctx, peers.KubeVirt, strings.Fields(opts.kubeVirtManifests)...)
	if err != nil {
		return nil, err
	}
	cdi, err := manifest.ReadPeer(ctx, peers.CDI, strings.Fields(opts.cdiManifests)...)
	return append(kubeVirt, cdi...), err
}

func writeBundle(_ context.Context, opts options) error {
	if err := opts.release.Validate(); err != nil {
		return err
	}
	files, err := bundle.Generate(root, opts.release, release.Complete())
	if err != nil {
		return err
	}
	return bundle.Replace(opts.dir, files)
}

func validateBundle(_ context.Context, opts options) error {
	warnings, err := bundle.Validate(opts.dir)
	for _, warning := range warnings {
		fmt.Println(warning)
	}
	if err != nil {
		return err
	}
	fmt.Println(opts.dir, "is valid")
	return nil
}

func writeCatalog(_ context.Context, opts options) error {
	files, err := bundle.Catalog(opts.bundleDir, opts.bundleImage)
	if err != nil {
		return err
	}
	return files.Write(opts.dir)
}

func switchV1(context.Context, options) error { return manifest.GenerateV1(root) }

func writeReference(_ context.Context, opts options) error {
	pages, err := reference.Pages(root)
	if err != nil {
		return err
	}
	return pages.Write(opts.dir)
}

// compile checks the options first, because it can take minutes.
func compile(ctx context.Context, opts options) ([]program.Set, error) {
	if err := opts.release.Validate(); err != nil {
		return nil, err
	}
	platforms, err := program.ParsePlatforms(opts.platforms)
	if err != nil {
		return nil, err
	}
	sets := make([]program.Set, len(platforms))
	for i, platform := range platforms {
		if sets[i], err = program.Compile(ctx, root, opts.release.Version, platform, opts.buildFlags); err != nil {
			return nil, err
		}
	}
	return sets, nil
}

// compilePlugins adds the platforms that get only the kubectl plugin to those that have it already.
func compilePlugins(ctx context.Context, opts options, compiled []program.Set) ([]program.Set, error) {
	platforms, err := program.ParsePlatforms(opts.platforms + " " + opts.pluginPlatforms)
	if err != nil {
		return nil, err
	}
	sets := slices.Clone(compiled)
	for _, platform := range platforms[len(compiled):] {
		set, err := program.CompilePlugin(ctx, root, opts.release.Version, platform, opts.buildFlags)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, nil
}
