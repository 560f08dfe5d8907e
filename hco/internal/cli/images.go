package cli

import "github.com/spf13/cobra"

func imagesCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "images"} }
