package cli

import "github.com/spf13/cobra"

func eventsCommand(*plugin) *cobra.Command { return &cobra.Command{Use: "events"} }
