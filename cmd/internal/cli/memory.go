package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// How far the heap may grow between collections, in percent, unless $GOGC says.
const (
	// YAML's garbage is many times what is kept. JSON allocates about twice its text, and needs no collection.
	growthWhileReading = 250
	// The results outgrow the objects, so an earlier collection would not lower the peak.
	firstGrowth = 170
	// A CI runner kills a job for its peak.
	laterGrowth = 50
)

// withCollectorPaced runs read, which parses the input. If that was large, it then
// frees the text, which is half of the heap.
func withCollectorPaced(read func()) {
	const largeHeap = 48 << 20
	if os.Getenv("GOGC") != "" {
		read()
		return
	}
	usualGrowth := debug.SetGCPercent(growthWhileReading)
	read()
	var memory runtime.MemStats
	if runtime.ReadMemStats(&memory); memory.HeapAlloc < largeHeap {
		debug.SetGCPercent(usualGrowth)
		return
	}
	runtime.GC()
	// Until the heap is again as large as reading made it, a collection cannot lower the peak.
	runtime.ReadMemStats(&memory)
	growthToPeak := int(100*memory.HeapSys/memory.HeapAlloc) - 100 //nolint:gosec // a percentage
	debug.SetGCPercent(max(firstGrowth, growthToPeak))
	runtime.AddCleanup(new([]byte), func(percent int) { debug.SetGCPercent(percent) }, laterGrowth)
}
