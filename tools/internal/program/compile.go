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

// Names lists the programs in every set.
func Names() []string {
	names := []string{"kubectl-hco"}
	for _, op := range release.Operators() {
		names = append(names, op.Name())
	}
	return names
}

// Compile builds the programs of the repository at root, passing flags to go build. They stay in
// bin/release/<version>/<platform>, for the Dockerfiles and to spare the next run the link.
func Compile(ctx context.Context, root, version string, platform Platform, flags []string) (Set, error) {
	dir := filepath.Join("bin", "release", version, platform.String())
	args := slices.Concat([]string{"build", "-o", dir + string(filepath.Separator)}, flags)
	for _, op := range release.Operators() {
		args = append(args, fmt.Sprintf("./%s/cmd/...", op))
	}

	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = root
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+platform.OS, "GOARCH="+platform.Arch)
	if output, err := cmd.CombinedOutput(); err != nil {
		return Set{}, fmt.Errorf("compile for %s: %w\n%s", platform, err, output)
	}
	return Set{Platform: platform, Dir: filepath.Join(root, dir)}, nil
}
