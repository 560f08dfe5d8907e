package sandbox

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// Pool starts sandboxes on the control planes of those that have stopped, which saves most of the time of a start.
// Nothing of one sandbox reaches the next: see [controlPlane.reset]. The zero value is ready for use.
type Pool struct {
	mu   sync.Mutex
	idle []*controlPlane
}

// Start is like the function [Start]. But the control plane's logs reach Options.LogDir only when the sandbox
// stops, and the control plane then runs on until [Pool.Drain].
func (p *Pool) Start(ctx context.Context, opts Options) (*Sandbox, error) {
	plane := p.take(opts.planeOptions())
	if plane == nil {
		var err error
		if plane, err = startControlPlane(ctx, opts.planeOptions(), ""); err != nil {
			return nil, err
		}
	}
	return startOn(ctx, plane, p, opts)
}

// Drain stops the control planes that no sandbox uses.
func (p *Pool) Drain() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var errs []error
	for _, plane := range p.idle {
		errs = append(errs, plane.stop())
	}
	p.idle = nil
	return errors.Join(errs...)
}

func (p *Pool) take(opts planeOptions) *controlPlane {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.idle, func(plane *controlPlane) bool { return plane.opts == opts })
	if i < 0 {
		return nil
	}
	plane := p.idle[i]
	p.idle = slices.Delete(p.idle, i, i+1)
	return plane
}

func (p *Pool) put(plane *controlPlane) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, plane)
}
