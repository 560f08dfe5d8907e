package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/stretchr/testify/require"
)

// builds maps a program's path to the function that builds it once.
var builds sync.Map

// build returns the path of the operator's program at the given version.
func (c *Cluster) build(op Operator, version string) string {
	c.t.Helper()
	path := filepath.Join(c.root, "bin", "versions", version, op.Name())
	once, _ := builds.LoadOrStore(path, sync.OnceValue(func() error {
		// As in the Makefile, so that all but the link comes from the build cache.
		cmd := exec.Command("go", "build", "-o", path,
			"-ldflags", "-s -w -X keelson.dev/shared/manager.version="+version+" -X main.image=localhost/keelson/ssp-operator:"+version,
			fmt.Sprintf("./%s/cmd/%s", op, op.Name()))
		cmd.Dir = c.root
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
		return nil
	}))
	require.NoError(c.t, once.(func() error)(), "build %s %s", op.Name(), version)
	return path
}

// NextVersion is the version that tests upgrade to. mk/kind.mk builds its images.
const NextVersion = "99.0.0"
