package kubevirt

import "keelson.dev/hco/internal/model/settings"

// DrainWarnings are those of [Warnings] that are about draining a Node.
func DrainWarnings(in settings.Input) []string { return drainWarnings(in) }
