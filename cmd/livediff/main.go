// Command livediff says whether applying Kubernetes manifests would change the
// live objects, what would change, and whether they are healthy, with no access
// to a cluster. docs/cli.md is its manual.
package main

import (
	"errors"
	"os"

	"github.com/livediff/livediff/cmd/livediff/internal/cli"
)

// The exit codes.
const (
	exitOK       = 0
	exitFailed   = 1
	exitDegraded = 1
	exitError    = 2
	exitPending  = 3
)

// app is one run of the command.
type app struct {
	console cli.Console
	// verdict is the exit code that the answer calls for.
	verdict int
	// useVerdict is --exit-code.
	useVerdict bool
}

func main() {
	a := &app{console: cli.Console{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}}
	os.Exit(a.run(os.Args[1:]))
}

func (a *app) run(args []string) int {
	root := a.compareCommand()
	root.AddCommand(a.validateCommand(), a.driftCommand(), a.healthCommand(), a.normalizeCommand())
	root.SetArgs(args)
	root.SetOut(a.console.Stdout)
	root.SetErr(a.console.Stderr)
	if err := root.Execute(); err != nil {
		if !errors.Is(err, cli.ErrReported) {
			a.console.Error(err)
		}
		return exitError
	}
	if a.useVerdict {
		return a.verdict
	}
	return exitOK
}
