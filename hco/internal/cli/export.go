package cli

import "github.com/spf13/cobra"

func exportCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "export"} }
