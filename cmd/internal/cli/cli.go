// Package cli does the work of the livediff command: it reads the inputs, turns
// flags and settings into options, and writes reports and diagnostics.
// Package command declares the flags and picks the exit code.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/display"
)

// ErrReported says that a command failed and has already told why.
var ErrReported = errors.New("the errors were reported")

// Console is where a command reads and writes.
type Console struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Cluster, unless nil, is read in place of a dump.
	Cluster *Cluster
	quiet   bool
}

// Error writes a line of diagnostics for each error that err joins.
func (c Console) Error(err error) {
	for _, one := range display.Errors(err) {
		c.say("error", one.Error())
		if advice := adviceFor(one); advice != "" {
			c.say("hint", advice)
		}
	}
}

func adviceFor(err error) string {
	switch {
	case errors.Is(err, manifest.ErrEmpty):
		return "did the command that wrote it fail? If it is meant to be empty, add --allow-empty"
	case errors.Is(err, manifest.ErrStreamLimit):
		return "--max-stream-size raises the limit"
	}
	return ""
}

func (c Console) say(level, message string) {
	if c.quiet && (level == "note" || level == "hint") {
		return
	}
	// There is nowhere left to report a failure to write diagnostics.
	_, _ = fmt.Fprintf(c.Stderr, "livediff: %s: %s\n", level, display.Line(message))
}

// useColor resolves --color for standard output.
func (c Console) useColor(when string) (bool, error) {
	switch when {
	case "always":
		return true, nil
	case "never":
		return false, nil
	case "auto", "":
		return os.Getenv("NO_COLOR") == "" && isTerminal(c.Stdout), nil
	}
	return false, fmt.Errorf("unknown --color %q: use auto, always or never", when)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}
