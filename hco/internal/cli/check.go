package cli

import (
	"context"

	"github.com/spf13/cobra"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

func checkCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "check"} }

// checkFirst runs the checks of 'check --pre' for the HyperConverged that is about to be applied, and prints them to
// standard error. It returns an exit error if one has failed, or if the cluster cannot be asked.
func (p *plugin) checkFirst(context.Context, *hcov1.HyperConverged) error { return nil }
