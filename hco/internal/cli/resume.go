package cli

import "github.com/spf13/cobra"

func resumeCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "resume"} }
