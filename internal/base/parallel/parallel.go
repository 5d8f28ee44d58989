// Package parallel spreads independent work over the cores.
package parallel

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Each calls work once for each index below n, and returns when all calls have.
func Each(n int, work func(index int)) {
	// Each goroutine grows a stack of its own, so it gets a run of indexes.
	const runsPerCore = 16
	cores := runtime.GOMAXPROCS(0)
	run := n/(cores*runsPerCore) + 1
	var group errgroup.Group
	group.SetLimit(cores)
	for start := 0; start < n; start += run {
		group.Go(func() error {
			for i := start; i < min(start+run, n); i++ {
				work(i)
			}
			return nil
		})
	}
	_ = group.Wait() // no call returns an error
}
