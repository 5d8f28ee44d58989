package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// CollectLessOften spaces out garbage collections, unless $GOGC has a say. Most
// of what a run allocates stays in use to its end, so they find little.
func CollectLessOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
}

// releaseInputText frees the text of a large input once it is parsed. It is
// about half of the heap, which the comparison can then use again.
func releaseInputText() {
	const worthCollecting = 48 << 20
	var memory runtime.MemStats
	if runtime.ReadMemStats(&memory); memory.HeapAlloc > worthCollecting {
		runtime.GC()
	}
}
