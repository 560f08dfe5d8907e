package cli

import "github.com/spf13/cobra"

func testCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "test"} }
