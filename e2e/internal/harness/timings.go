package harness

import (
	"time"

	"keelson.dev/shared/timing"
)

// speedUp is how many times as fast as the shipped ones a sandbox's operators retry and report.
const speedUp = 3

// shortTimings leaves the timeouts as they are, and whatever guesses how slow others can be: a busy machine needs those.
func shortTimings() *timing.Timings {
	t := timing.Default()
	for _, wait := range []*time.Duration{
		&t.MaxRetry, &t.Recheck, &t.StatusGrace, &t.FirstHold, &t.MaxHold, &t.MaxRefusalHold, &t.RefusalInterval,
		&t.LastingConflict, &t.CertificatePoll, &t.ReportDelay, &t.ConversionRetry,
	} {
		*wait /= speedUp
	}
	return &t
}

// ShippedTimings makes a sandbox's operators wait as long as they do in a real cluster. On kind they always do.
func ShippedTimings() Option {
	return func(c *config) { c.shippedTimings = true }
}

// Scaled returns how long this cluster's operators take for the retries that the shipped ones spread over d.
func (c *Cluster) Scaled(d time.Duration) time.Duration {
	if c.shortTimings {
		return d / speedUp
	}
	return d
}
