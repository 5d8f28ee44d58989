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
	withText := heapBytes()
	if withText < largeHeap {
		return
	}
	runtime.GC()
	if os.Getenv("GOGC") != "" {
		return
	}
	// The memory that was freed is still resident, so the first step may refill it as well.
	live := heapBytes()
	debug.SetGCPercent(growthPercent + 100*max(withText-live, 0)/live)
	runtime.AddCleanup(new([]byte), func(percent int) { debug.SetGCPercent(percent) }, growthPercent)
}

func heapBytes() int {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return int(memory.HeapAlloc)
}
