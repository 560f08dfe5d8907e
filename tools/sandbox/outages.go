package sandbox

import (
	"context"
	"errors"
	"os"
	"syscall"
)

// PauseAPIServer freezes the API server. Connections stay open and requests hang.
func (s *Sandbox) PauseAPIServer() error {
	s.plane.disturbed.Store(true)
	return s.plane.apiServer.Load().cmd.Process.Signal(syscall.SIGSTOP)
}

// ResumeAPIServer undoes [Sandbox.PauseAPIServer]. It does nothing to a server that runs.
func (s *Sandbox) ResumeAPIServer() error {
	return s.plane.apiServer.Load().cmd.Process.Signal(syscall.SIGCONT)
}

// RestartAPIServer kills the API server, which breaks every watch, and waits until a new one is
// ready at the same address.
func (s *Sandbox) RestartAPIServer(ctx context.Context) error {
	s.plane.disturbed.Store(true)
	old := s.plane.apiServer.Load()
	old.Kill()
	return s.Audit.excuseDenials(func() error { return s.plane.launchAPIServer(ctx, old.command) })
}

// BackUpEtcd copies etcd's data into an empty folder. It breaks no connection.
func (s *Sandbox) BackUpEtcd(dir string) error {
	// The files of a frozen etcd are as consistent as those of one that has crashed.
	process := s.plane.etcd.cmd.Process
	if err := process.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	err := os.CopyFS(dir, os.DirFS(s.plane.path(etcdData)))
	return errors.Join(err, process.Signal(syscall.SIGCONT))
}

// RestoreEtcd kills the control plane, puts back what [Sandbox.BackUpEtcd] saved, and starts it again at the same
// addresses. The revision goes back with the data. The operators run on.
func (s *Sandbox) RestoreEtcd(ctx context.Context, dir string) error {
	plane := s.plane
	plane.disturbed.Store(true)
	s.controllerManager.Kill()
	plane.apiServer.Load().Kill()
	plane.etcd.Kill()

	if err := os.RemoveAll(plane.path(etcdData)); err != nil {
		return err
	}
	if err := os.CopyFS(plane.path(etcdData), os.DirFS(dir)); err != nil {
		return err
	}
	if err := plane.launchEtcd(ctx, plane.etcd.command); err != nil {
		return err
	}
	if err := s.RestartAPIServer(ctx); err != nil {
		return err
	}
	return s.startControllerManager(ctx)
}
