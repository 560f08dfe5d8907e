//go:build !linux

package sandbox

import (
	"os"
	"syscall"
)

// childAttributes leaves a child in our process group. Without a parent-death signal,
// that is what makes Ctrl-C end it even if we never get to clean up.
func childAttributes() *syscall.SysProcAttr {
	return nil
}

func signalChild(child *os.Process, sig syscall.Signal) error {
	return child.Signal(sig)
}
