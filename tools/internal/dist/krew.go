package dist

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/program"
	"keelson.dev/tools/internal/release"
)

// krewPlugin is the manifest of krew, kubectl's package manager.
type krewPlugin struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		Version          string         `json:"version"`
		ShortDescription string         `json:"shortDescription"`
		Description      string         `json:"description"`
		Platforms        []krewPlatform `json:"platforms"`
	} `json:"spec"`
}

type krewPlatform struct {
	Selector struct {
		MatchLabels map[string]string `json:"matchLabels"`
	} `json:"selector"`
	URI    string `json:"uri"`
	SHA256 string `json:"sha256"`
	Bin    string `json:"bin"`
}

// plugin makes an archive of the kubectl plugin alone for each platform, and the krew manifest that points to them.
func plugin(src Source) (archive.Files, error) {
	manifest := krewPlugin{APIVersion: "krew.googlecontainertools.github.com/v1alpha2", Kind: "Plugin"}
	manifest.Metadata.Name = strings.TrimPrefix(program.Plugin, "kubectl-")
	manifest.Spec.Version = "v" + strings.TrimPrefix(src.Release.Version, "v")
	manifest.Spec.ShortDescription = "Install and run a KubeVirt stack with " + release.Title
	manifest.Spec.Description = "Installs, checks, tests, upgrades and removes a KubeVirt virtualization stack,\nand explains what is wrong with one.\n"

	files := archive.Files{}
	for _, programs := range src.Plugins {
		binary, err := programs.Read(program.Plugin)
		if err != nil {
			return nil, err
		}
		packed, err := archive.Files{program.Plugin: {Data: binary, Executable: true}}.TarGz()
		if err != nil {
			return nil, err
		}
		name := fmt.Sprintf("%s-%s-%s.tar.gz", program.Plugin, src.Release.Version, programs.Platform)
		files[name] = archive.File{Data: packed}

		platform := krewPlatform{URI: name, SHA256: fmt.Sprintf("%x", sha256.Sum256(packed)), Bin: program.Plugin}
		if src.URL != "" {
			platform.URI = strings.TrimSuffix(src.URL, "/") + "/" + name
		}
		platform.Selector.MatchLabels = map[string]string{"os": programs.Platform.OS, "arch": programs.Platform.Arch}
		manifest.Spec.Platforms = append(manifest.Spec.Platforms, platform)
	}
	text, err := yaml.Marshal(manifest)
	files[manifest.Metadata.Name+".yaml"] = archive.File{Data: text}
	return files, err
}
