package manager

import (
	"context"
	"runtime"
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
	// collections is how many it takes. A sync.Pool lets go of its buffers in the second, and each halves an idle stack.
	collections = 4
)

// stopHeapProfiler turns off what the libraries' import of pprof has turned on. Nothing serves the profile,
// and it would keep a record for each new call stack until the process ends.
func stopHeapProfiler() { runtime.MemProfileRate = 0 }

// releaseMemoryAtRest hands free memory back whenever work has ended. An operator works in rare bursts,
// and the runtime by itself would keep the heap of the last one for many minutes.
func releaseMemoryAtRest(ctx context.Context) {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var atLastCheck, atLastRelease uint64
	for ticks := time.Tick(restCheck); ctx.Err() == nil; <-ticks {
		metrics.Read(allocated)
		now := allocated[0].Value.Uint64()
		if now-atLastCheck < restingBytes && now-atLastRelease > worthReleasing {
			for range collections - 1 {
				runtime.GC()
			}
			debug.FreeOSMemory()
			atLastRelease = now
		}
		atLastCheck = now
	}
}
