// Package command declares the commands and flags that livediff and its kubectl
// plugin share, and picks the exit code. Package cli does the work.
package command

import (
	"errors"
	"io"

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

// App is one run of livediff, or of the kubectl plugin, which borrows its commands.
type App struct {
	console cli.Console
	// verdict is the exit code that the answer calls for.
	verdict int
	// useVerdict is --exit-code.
	useVerdict bool
}

// New returns an App that has run no command.
func New(console cli.Console) *App { return &App{console: console} }

// Livediff runs the livediff command and returns its exit code.
func Livediff(console cli.Console, args []string) int {
	a := New(console)
	root := a.compareCommand()
	root.AddCommand(a.validateCommand(), a.DriftCommand(), a.HealthCommand(), a.normalizeCommand())
	return a.Execute(root, args)
}

// Execute runs a tree of commands and returns the exit code.
func (a *App) Execute(root *cobra.Command, args []string) int {
	root.SilenceErrors, root.SilenceUsage, root.Version = true, true, cli.Version()
	root.SetFlagErrorFunc(UsageError)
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

// comparing returns the RunE of a command that makes a comparison, and exits 1 if that fails.
func (a *App) comparing(flags *cli.CompareFlags, command func(*cli.Comparison) (failed bool, err error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, paths []string) error {
		console := a.console
		if flags.Quiet && !cmd.Flags().Changed("output") {
			console.Stdout = io.Discard
		}
		comparison, err := console.Prepare(*flags, paths)
		if err != nil {
			return err
		}
		failed, err := command(comparison)
		if failed {
			a.verdict = exitFailed
		}
		return err
	}
}
