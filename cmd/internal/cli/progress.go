package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/display"
)

const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
	// progressWidth keeps the line from wrapping, after which it could not be erased.
	progressWidth = 60
	eraseLine     = "\r\x1b[K"
)

// whileShowing runs work, and shows its status on a terminal if it takes long.
func (c Console) whileShowing(status func() string, work func()) {
	if !isTerminal(c.Stderr) {
		work()
		return
	}
	showProgress(c.Stderr, progressDelay, status, work)
}

func showProgress(w io.Writer, delay time.Duration, status func() string, work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	start, timer := time.Now(), time.NewTimer(delay)
	defer timer.Stop()
	for shown := false; ; shown = true {
		select {
		case <-done:
			if shown {
				_, _ = io.WriteString(w, eraseLine)
			}
			return
		case <-timer.C:
			_, _ = fmt.Fprintf(w, "%slivediff: %.*s (%.0fs)", eraseLine, progressWidth, display.Line(status()), time.Since(start).Seconds())
			timer.Reset(progressInterval)
		}
	}
}

func (c Console) loadShowing(read manifest.Options, paths []string) (in input) {
	c.whileShowing(func() string { return "reading " + strings.Join(paths, ", ") }, func() { in = load(read, paths...) })
	return in
}

// loadOnlyInput reads the paths, or the Cluster, of a command with one input, and tells what it finds wrong.
func (c Console) loadOnlyInput(read manifest.Options, paths []string) (in input) {
	if c.Cluster != nil {
		in = c.fetch(read, Deploy{})
	} else {
		in = c.loadShowing(read, paths)
	}
	c.tell(in)
	return in
}
