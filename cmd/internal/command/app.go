// Package command declares the commands and flags that livediff and its kubectl
// plugin share, and picks the exit code. Package cli does the work.
package command

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/livediff/livediff/cmd/internal/cli"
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

// Livediff runs the livediff command and returns its exit code.
func Livediff(console cli.Console, args []string) int {
	a := &app{console: console}
	root := a.compareCommand()
	root.AddCommand(a.validateCommand(), a.driftCommand(), a.healthCommand(), a.normalizeCommand())
	return a.execute(root, args)
}

func (a *app) execute(root *cobra.Command, args []string) int {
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
