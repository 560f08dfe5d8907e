// Package program compiles the static binaries of a release.
package program

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"keelson.dev/tools/internal/release"
)

// Set is the programs that were compiled for one platform.
type Set struct {
	Platform Platform
	Dir      string
}

// Read returns the program of the given name.
func (s Set) Read(name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(s.Dir, name))
}

// Plugin is the name of the kubectl plugin.
const Plugin = "kubectl-hco"

// Names lists the programs that Compile builds.
func Names() []string {
	names := []string{Plugin}
	for _, op := range release.Operators() {
		names = append(names, op.Name())
	}
	return names
}

// Compile builds the programs of the repository at root, passing flags to go build. They stay in
// bin/release/<version>/<platform>, for the Dockerfiles and to spare the next run the link.
func Compile(ctx context.Context, root, version string, platform Platform, flags []string) (Set, error) {
	var packages []string
	for _, op := range release.Operators() {
		packages = append(packages, fmt.Sprintf("./%s/cmd/...", op))
	}
	return compile(ctx, root, version, platform, slices.Concat(flags, packages))
}

// CompilePlugin is Compile for the kubectl plugin alone.
func CompilePlugin(ctx context.Context, root, version string, platform Platform, flags []string) (Set, error) {
	return compile(ctx, root, version, platform, slices.Concat(flags, []string{"./hco/cmd/" + Plugin}))
}

func compile(ctx context.Context, root, version string, platform Platform, buildArgs []string) (Set, error) {
	dir := filepath.Join("bin", "release", version, platform.String())
	args := slices.Concat([]string{"build", "-o", dir + string(filepath.Separator)}, buildArgs)

	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = root
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+platform.OS, "GOARCH="+platform.Arch)
	if output, err := cmd.CombinedOutput(); err != nil {
		return Set{}, fmt.Errorf("compile for %s: %w\n%s", platform, err, output)
	}
	return Set{Platform: platform, Dir: filepath.Join(root, dir)}, nil
}
