package kindenv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// kind returns a kind command that can touch only this cluster and its kubeconfig.
func (c Cluster) kind(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "kind", args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig(), "KIND_CLUSTER_NAME="+c.Name, "KIND_EXPERIMENTAL_PROVIDER=docker")
	return cmd
}

func (c Cluster) onNode(ctx context.Context, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "docker", append([]string{"exec", "--interactive", c.Name + "-control-plane"}, args...)...)
}

// run returns what the command printed, which is also part of any error.
func run(cmd *exec.Cmd) (string, error) {
	// In a process group of its own, only its context ends it. So a second Ctrl-C cannot cut the clean-up short.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, output)
	}
	return string(output), nil
}
