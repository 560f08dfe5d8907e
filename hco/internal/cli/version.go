package cli

import "github.com/spf13/cobra"

func versionCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "version"} }
