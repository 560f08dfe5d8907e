package manager

import (
	"context"
	"os"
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

// tuneRuntime fits the Go runtime to a program that mostly waits for the API server.
func tuneRuntime() {
	// The libraries' import of pprof turns this on. Nothing serves the profile, and it would grow with each new call stack.
	runtime.MemProfileRate = 0
	// Each further core costs memory for its own caches, and CPU for the threads that spin in search of work.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
}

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
