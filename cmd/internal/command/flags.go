package command

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/livediff/livediff/cmd/internal/cli"
)

func addInputFlags(cmd *cobra.Command, flags *cli.InputFlags) {
	set := cmd.Flags()
	set.Func("config", "configuration `FILE`; \"\" for none (default $LIVEDIFF_CONFIG or .livediff.yaml)", func(path string) error {
		flags.Config = &path
		return nil
	})
	set.BoolVar(&flags.AllowEmpty, "allow-empty", false, "accept input that holds no objects")
	set.StringVar(&flags.MaxStreamSize, "max-stream-size", "1Gi", "largest file or stream that is read, as a `SIZE`")
	set.SortFlags = false
}

func addOutputFlags(cmd *cobra.Command, flags *cli.CompareFlags) {
	addChoice(cmd, &flags.Output, "output", "o", "`FORMAT`", cli.Formats()...)
	cmd.Flags().BoolVarP(&flags.Quiet, "quiet", "q", false, "print only errors, and the report if -o asks for one")
}

// addChoice adds a flag whose default is the first choice.
func addChoice(cmd *cobra.Command, value *string, name, shorthand, usage string, choices ...string) {
	cmd.Flags().StringVarP(value, name, shorthand, choices[0], usage+": "+strings.Join(choices, ", "))
	// This fails only for a flag that does not exist, or is registered twice.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

func addColor(cmd *cobra.Command, value *string) {
	addChoice(cmd, value, "color", "", "`WHEN` to use colour", "auto", "always", "never")
}

func needPaths(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return UsageError(cmd, errors.New(`give a file, a folder, or "-" for standard input`))
	}
	return nil
}

// UsageError adds to err where to find help.
func UsageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
}
