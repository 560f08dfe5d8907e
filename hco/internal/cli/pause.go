package cli

import "github.com/spf13/cobra"

func pauseCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "pause"} }
