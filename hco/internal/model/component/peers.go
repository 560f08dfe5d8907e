package component

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/ownership"
)

// Peer describes a component that another project ships.
type Peer struct {
	// OldestTested and NewestTested are minor versions, such as 1.8. If they are empty, no version draws a warning.
	OldestTested, NewestTested string
	// PodSettings, if set, picks from a spec what ends up in the peer's pods. Otherwise all of it may.
	PodSettings func(spec map[string]any, in settings.Input) map[string]any
}

// versionLabel returns the value of the component's version label, or "" for none.
func (c Component) versionLabel(in settings.Input) string {
	switch existing := in.Existing[c.Kind]; {
	case c.Peer == nil:
		return in.OperatorVersion
	case existing == nil:
		return settings.FixedVersion
	default:
		return existing.GetLabels()[ownership.VersionLabel]
	}
}

// ClusterWarnings says how an installed component will differ from what a user may expect, because of the cluster.
func (c Component) ClusterWarnings(in settings.Input) []string {
	warnings := c.versionWarnings(c.Report(in.ExistingOrEmpty(c.Kind)))
	warnings = append(warnings, c.warnOfLacking(in)...)
	if c.Warn != nil {
		warnings = append(warnings, c.Warn(in)...)
	}
	return warnings
}

func (c Component) versionWarnings(report Report) []string {
	// The CDI stub reports Keelson's version.
	if c.Peer == nil || c.Peer.OldestTested == "" || report.Version == "" || report.IsKeelsons() || c.Peer.isTested(report.Version) {
		return nil
	}
	tested := slices.Compact([]string{c.Peer.OldestTested, c.Peer.NewestTested})
	return []string{fmt.Sprintf("%s %s is outside the tested versions (%s)",
		c.Kind, conditions.Truncate(report.Version, maxVersionBytes), strings.Join(tested, " to "))}
}

const maxVersionBytes = 64

func (p Peer) isTested(reported string) bool {
	parsed, err := version.ParseGeneric(reported)
	if err != nil {
		return false
	}
	minor := version.MajorMinor(parsed.Major(), parsed.Minor())
	return minor.AtLeast(version.MustParseGeneric(p.OldestTested)) && !minor.GreaterThan(version.MustParseGeneric(p.NewestTested))
}
