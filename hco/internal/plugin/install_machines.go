package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/plugin/maintenance"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
)

// followUpdates waits while KubeVirt moves machines onto its new launcher, and names those that are left.
func (i *installRun) followUpdates(ctx context.Context, c *cluster.Client) error {
	var moving, left machines.Outcomes
	var hasWaited bool
	err := runner(c, i.Out).Await(ctx, func(ctx context.Context, c *cluster.Client) error {
		outcomes, err := observeUpdates(ctx, c)
		if err != nil {
			return err
		}
		before := len(moving)
		moving, left = outcomes.With(machines.Moves, machines.Stops), outcomes.With(machines.StaysBehind)
		if len(moving) == 0 {
			return nil
		}
		if !hasWaited {
			fmt.Fprintln(i.Out, "Following the machines onto the new launcher:")
		}
		hasWaited = true
		if len(moving) != before {
			i.limit.extend(0) // A large fleet takes hours, so a default limit counts from the last progress.
		}
		return errors.New(machines.Count(len(moving), "machine") + " to go: " + machines.Names(moving))
	})
	i.result.MachinesLeft = maintenance.LinesOf(slices.Concat(left, moving))
	if trouble := machines.Outdated(left); len(left) > 0 {
		fmt.Fprintf(i.Out, "Left %s\nnext: %s\n", terminal.Text(trouble.Message), terminal.Text(trouble.Next))
	} else if hasWaited && err == nil {
		fmt.Fprintln(i.Out, "Every machine runs on the new launcher.")
	}
	if err != nil {
		return failed(fmt.Errorf("%w\nthe stack is installed, and KubeVirt goes on by itself: 'kubectl hco status' tells how far it is", err))
	}
	return nil
}

func observeUpdates(ctx context.Context, c *cluster.Client) (machines.Outcomes, error) {
	kubeVirt, err := cluster.ObserveKubeVirt(ctx, c)
	if kubeVirt.Resource == nil && (err == nil || kube.IsAbsent(err)) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	fleet, err := kubeVirt.Fleet(ctx, c, cluster.AllMachines, cluster.FailedUpdates)
	return machines.Predict(fleet, machines.Upgrade{Methods: kubeVirt.UpdateMethods()}), err
}
