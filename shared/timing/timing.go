// Package timing says how long the operators wait. The package manager hands one [Timings] down to all that waits,
// so a test can shorten any of them.
//
// What a user is meant to choose has a flag of its own instead. The timeout of a single request, and a pause too short
// for a test to notice, stay beside their code.
package timing

import "time"

// Timings are the waits of one operator. Each is positive.
type Timings struct {
	// MaxRetry caps the back-off after a failed pass. With the usual 1000 s, a recovery would look like a wedge.
	MaxRetry time.Duration
	// PassTimeout bounds a pass.
	PassTimeout time.Duration
	// FinishTimeout is the status's own deadline, since the pass may have used up its own.
	FinishTimeout time.Duration
	// Recheck is how often to look again at what no watch covers, such as another's object that is in the way.
	Recheck time.Duration
	// StatusGrace is how long an operator may fail to store a status before that counts. HCO has --failure-grace instead.
	StatusGrace time.Duration
	// WatchGrace is how long a watch may be refused before that counts. It outlasts a restart of the API server.
	WatchGrace time.Duration

	// RepairMemory is how far apart two repairs can be and still count together.
	RepairMemory time.Duration
	// ShortLife is how soon a creation or a deletion must be undone to count as a fight. Anything slower costs few writes.
	ShortLife time.Duration
	// FirstHold is how long the first contested repair waits. Each later one waits twice as long.
	FirstHold time.Duration
	// MaxHold is the longest that a contested repair waits.
	MaxHold time.Duration
	// MinQuiet is the least time for which a rival must be quiet before the fight is settled.
	MinQuiet time.Duration
	// MaxRefusalHold is the longest that a refused write waits. It is below MaxRetry, so only a pass that an event starts is held.
	MaxRefusalHold time.Duration
	// RefusalInterval is added to that for each object of the kind that fails, so that retries thin out when many do.
	RefusalInterval time.Duration
	// LastingConflict is how long a conflict may recur before it counts as a failure.
	LastingConflict time.Duration

	// CertificatePoll is how often the folder of a provided certificate is read. It need not exist, so it cannot be watched.
	CertificatePoll time.Duration

	// ReportDelay is how long HCO gathers mere progress, so that changes that come together cost one write of the status.
	ReportDelay time.Duration
	// LeaseSilence is how long HCO lets a Lease go without a renewal. It outlasts a restart and a change of leader.
	LeaseSilence time.Duration
	// ConversionRetry is how often HCO tries v1beta1 while it fails, since no event says that it works again.
	ConversionRetry time.Duration
	// CRDSpread is how long a change of a CRD may take to reach every API server. Kubernetes allows its own the same.
	CRDSpread time.Duration
	// VirtOperatorWait is how long after KubeVirt's CRD its operator's Deployment may still be on its way.
	// The two come in one manifest, and a KubeVirt resource that was made in the wrong place is never moved.
	VirtOperatorWait time.Duration

	// HandoverLook is how often SSP looks at the labels of an image that it moves. CDI puts one back within that time.
	HandoverLook time.Duration
	// ImportPatience is how long a poll or an import may take to start before SSP says what it waits for.
	ImportPatience time.Duration
	// FirstPollRetry is how long after a failed first poll SSP has CDI try again. Each later try waits twice as long.
	// It outlasts the pauses between the pods of one of CDI's Jobs.
	FirstPollRetry time.Duration
}

// Default returns the timings that the operators ship with.
func Default() Timings {
	return Timings{
		MaxRetry:      5 * time.Second,
		PassTimeout:   2 * time.Minute,
		FinishTimeout: 30 * time.Second,
		Recheck:       10 * time.Second,
		StatusGrace:   15 * time.Second,
		WatchGrace:    15 * time.Second,

		RepairMemory:    time.Minute,
		ShortLife:       5 * time.Second,
		FirstHold:       2 * time.Second,
		MaxHold:         10 * time.Second,
		MinQuiet:        5 * time.Second,
		MaxRefusalHold:  4 * time.Second,
		RefusalInterval: 140 * time.Millisecond,
		LastingConflict: 5 * time.Second,

		CertificatePoll: 2 * time.Second,

		ReportDelay:      700 * time.Millisecond,
		LeaseSilence:     15 * time.Second,
		ConversionRetry:  5 * time.Second,
		CRDSpread:        5 * time.Second,
		VirtOperatorWait: 10 * time.Second,

		HandoverLook:   500 * time.Millisecond,
		ImportPatience: 30 * time.Second,
		FirstPollRetry: time.Minute,
	}
}
