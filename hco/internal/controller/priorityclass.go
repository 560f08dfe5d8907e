package controller

import (
	"context"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/crdwatch"
)

// providePriorityClass is content with a foreign class: the component's own installer may ship one.
func (p *pass) providePriorityClass(ctx context.Context, c *child) error {
	if c.PriorityClass == nil {
		return nil
	}
	result, err := p.applier.Apply(ctx, apply.Intent{Object: c.RenderPriorityClass(p.input)})
	c.record(result)
	if result.Object != nil && result.Outcome != apply.Foreign {
		c.OwnPriorityClass = result.Object
	}
	return err
}

// removePriorityClass waits until the component is gone, since its pods cannot start without the class.
func (p *pass) removePriorityClass(ctx context.Context, c *child) error {
	if c.PriorityClass == nil || c.Object != nil || c.unread {
		return nil
	}
	class := c.PriorityClass.DeepCopy()
	if ours, err := p.readIfOurs(ctx, class); !ours {
		return err
	}
	// A kind also looks absent while a starting API server has not listed it yet.
	if c.kind.State() == crdwatch.Absent {
		if definition, err := c.kind.Definition(ctx); definition != nil || err != nil {
			return err
		}
	}
	return p.applier.Delete(ctx, class)
}
