package sandbox

import (
	"os"
	"syscall"
)

// childAttributes has the kernel kill a child when we die, however that happens. A process group
// of its own keeps the terminal's Ctrl-C from it, so that it does not seem to have crashed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

// signalChild signals the child's whole group, which includes the compilers of a build.
func signalChild(child *os.Process, sig syscall.Signal) error {
	return syscall.Kill(-child.Pid, sig)
}
