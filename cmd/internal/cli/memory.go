package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// How far the heap may grow between collections, in percent, unless $GOGC says.
const (
	// A parser's garbage is many times what it keeps.
	growthWhileReading = 200
	// The results outgrow the objects, so an earlier collection would not lower the peak.
	firstGrowth = 250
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
	debug.SetGCPercent(firstGrowth)
	runtime.AddCleanup(new([]byte), func(percent int) { debug.SetGCPercent(percent) }, laterGrowth)
}
