package cli

import "github.com/spf13/cobra"

func logsCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "logs"} }
