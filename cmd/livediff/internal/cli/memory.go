package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// saveMemory is for when the input has been parsed. If that was large, it frees
// the text, which is half of the heap, and has the heap grow in smaller steps:
// a CI runner kills a job for its peak. $GOGC overrides the latter.
func saveMemory() {
	const largeHeap, growthPercent = 48 << 20, 50
	var memory runtime.MemStats
	if runtime.ReadMemStats(&memory); memory.HeapAlloc < largeHeap {
		return
	}
	runtime.GC()
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(growthPercent)
	}
}
