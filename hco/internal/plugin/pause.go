package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
)

// answerTimeout is how long hco-operator may take by default to confirm a pause or its end.
const answerTimeout = 30 * time.Second

func pauseCommand(p *plugin) *cobra.Command {
	var length time.Duration
	var reason string
	cmd := &cobra.Command{
		Use:   "pause [COMPONENT]",
		Short: "Stop updates and repairs of the stack, or of one component, for a while",
		Long: `Stop updates and repairs of the stack, or of one component, so that you can edit it by hand.
The pause ends by itself, and your edits are then undone. Health is still reported, and virtual machines keep running.
Exits 0 once the pause has taken hold, 1 if that is not confirmed in time, and 2 if the cluster cannot be asked.

The components are ` + strings.Join(scopeNames()[1:], ", ") + ".",
		Example: `  # Try out a setting on the KubeVirt resource
  kubectl hco pause kubevirt --for 2h --reason "trying a feature gate"

  # Pause the whole stack. Running it again sets a new end
  kubectl hco pause --for 30m`,
		Args: cobra.MaximumNArgs(1), ValidArgs: scopeNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			scope, err := scopeOf(args)
			if err != nil {
				return err
			}
			if length < time.Second {
				return errors.New("--for must be a second or more, such as 2h")
			}
			return p.pause(cmd.Context(), pause.Pause{Scope: scope, Reason: reason}, length)
		},
	}
	cmd.Flags().DurationVar(&length, "for", time.Hour, "How long the pause lasts")
	cmd.Flags().StringVar(&reason, "reason", "", "Why, for whoever sees the pause in the status")
	timeoutFlag(cmd, answerTimeout)
	return cmd
}

func (p *plugin) pause(ctx context.Context, wanted pause.Pause, length time.Duration) error {
	c, hc, err := p.hyperConverged(ctx)
	if err != nil {
		return err
	}
	if kube.Deleting(hc) {
		return refused("the HyperConverged is being deleted, and an uninstall cannot be paused")
	}
	wanted.Until = cluster.Now(ctx).Add(length).Truncate(time.Second)
	if err := patchAnnotations(ctx, c, hc, map[string]any{pause.Annotation(wanted.Scope): wanted.Value()}); err != nil {
		return err
	}
	err = p.awaitComponents(ctx, c, "pause", func(line hcov1.ComponentStatus) bool {
		return pause.List{wanted}.Of(line.Name) == nil || line.PausedUntil != nil && !line.PausedUntil.Time.Before(wanted.Until)
	})
	if err == nil {
		fmt.Fprintf(p.Out, "Paused %s %s.\nTo end that sooner: %s\n", wanted.Subject(), terminal.Text(wanted.Terms()), wanted.ResumeCommand())
	}
	return err
}

// scopeNames returns the scopes as they are typed.
func scopeNames() []string { return strings.Fields(strings.ToLower(strings.Join(pause.Scopes(), " "))) }

// scopeOf returns the scope that the arguments name, which is the whole stack if there are none.
func scopeOf(args []string) (string, error) {
	if len(args) == 0 {
		return pause.All, nil
	}
	i := slices.Index(scopeNames(), strings.ToLower(args[0]))
	if i < 0 {
		return "", fmt.Errorf("there is no component %q: choose from %s", args[0], strings.Join(scopeNames(), ", "))
	}
	return pause.Scopes()[i], nil
}

// hyperConverged connects, and reads the resource that must exist for a pause.
func (p *plugin) hyperConverged(ctx context.Context) (*cluster.Client, stored.HyperConverged, error) {
	c, err := p.connect(ctx)
	if err != nil {
		return nil, stored.HyperConverged{}, err
	}
	namespace := p.namespace(ctx, c)
	hc, err := stored.Get(ctx, c, stored.Key(namespace))
	if kube.IsAbsent(err) {
		err = refused("there is no HyperConverged in the namespace %s", namespace)
	}
	return c, hc, failed(err)
}

// patchAnnotations sets the given annotations, and removes those whose value is nil.
func patchAnnotations(ctx context.Context, c client.Client, hc stored.HyperConverged, annotations map[string]any) error {
	patch, _ := json.Marshal(map[string]any{"metadata": map[string]any{"annotations": annotations}}) // Strings always encode.
	return failed(plan.Send(ctx, c, plan.Patch(hc.Stored, client.RawPatch(types.MergePatchType, patch))))
}

// awaitComponents waits until each line of the status is done. An annotation moves no generation, so only those lines
// can tell that hco-operator has seen one.
func (p *plugin) awaitComponents(ctx context.Context, c *cluster.Client, verb string, done func(hcov1.ComponentStatus) bool) error {
	awaited, shown := cluster.HCO, ""
	for c := range c.Rounds(ctx) {
		hc, err := stored.Get(ctx, c, stored.Key(p.namespace(ctx, c)))
		if err == nil && len(hc.Status.Components) > 0 {
			var names []string
			for _, line := range slices.DeleteFunc(hc.Status.Components, done) {
				names = append(names, line.Name)
			}
			awaited = strings.Join(names, ", ")
			if awaited == "" {
				return nil
			}
		}
		if awaited != shown {
			shown = awaited
			p.note("Waiting for " + awaited + " to " + verb)
		}
	}
	return refused("the annotation is changed, but %s did not %s in time; see why with: kubectl hco status", awaited, verb)
}
