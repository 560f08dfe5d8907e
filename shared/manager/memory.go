package manager

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	restCheck = 2 * time.Second
	// restingBytes is more than an operator at rest allocates between two checks, for its Lease and its probes.
	restingBytes = 256 << 10
	// worthReleasing is the garbage for which a collection pays.
	worthReleasing = 1 << 20
)

// releaseMemoryAtRest hands free memory back whenever work has ended. An operator works in rare bursts,
// and the runtime by itself would keep the heap of the last one for many minutes.
func releaseMemoryAtRest(ctx context.Context) {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var atLastCheck, atLastRelease uint64
	for ticks := time.Tick(restCheck); ctx.Err() == nil; <-ticks {
		metrics.Read(allocated)
		now := allocated[0].Value.Uint64()
		if now-atLastCheck < restingBytes && now-atLastRelease > worthReleasing {
			debug.FreeOSMemory()
			atLastRelease = now
		}
		atLastCheck = now
	}
}
