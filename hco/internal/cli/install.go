package cli

import "github.com/spf13/cobra"

func installCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "install"} }
