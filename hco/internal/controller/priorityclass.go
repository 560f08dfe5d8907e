package controller

import (
	"context"
	"fmt"

	schedulingv1 "k8s.io/api/scheduling/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/component"
	"keelson.dev/shared/apply"
)

// providePriorityClass is content with a foreign class: the component's own installer may ship one.
func (p *pass) providePriorityClass(ctx context.Context, c *child) error {
	if c.PriorityClass == nil {
		return nil
	}
	result, err := p.applier.Apply(ctx, apply.Intent{Object: c.RenderPriorityClass(p.input)})
	if c.record(result); result.Object != nil && result.Outcome != apply.Foreign {
		c.OwnPriorityClass = result.Object
	}
	return err
}

// removePriorityClass waits until the component is gone, since its pods cannot start without the class.
func (p *pass) removePriorityClass(ctx context.Context, c *child) error {
	if c.PriorityClass == nil || c.Object != nil || c.unread {
		return nil
	}
	class := &schedulingv1.PriorityClass{}
	switch err := p.client.Get(ctx, client.ObjectKeyFromObject(c.PriorityClass), class); {
	case apply.IsAbsent(err):
		return nil
	case err != nil:
		return fmt.Errorf("read PriorityClass %s: %w", c.PriorityClass.Name, err)
	case !component.Owner.Recognizes(class):
		return nil
	}
	return p.applier.Delete(ctx, class)
}
