package cli

import "github.com/spf13/cobra"

func dumpCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "dump"} }
