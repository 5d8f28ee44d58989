package command

import (
	"github.com/spf13/cobra"

	"github.com/livediff/livediff/cmd/internal/cli"
)

// Plugin lends livediff's commands, flags and exit codes to the kubectl plugin.
type Plugin struct{ app app }

// NewPlugin returns commands that read console.Cluster in place of a dump.
func NewPlugin(console cli.Console) *Plugin { return &Plugin{app{console: console}} }

// Execute runs a tree of commands and returns the exit code.
func (p *Plugin) Execute(root *cobra.Command, args []string) int {
	root.SetFlagErrorFunc(usageError)
	return p.app.execute(root, args)
}

// Preview gives cmd the flags of a comparison, and returns the function that runs one.
func (p *Plugin) Preview(cmd *cobra.Command) (run func(paths []string) error) {
	var flags cli.CompareFlags
	p.app.addCompareFlags(cmd, &flags)
	hideDumpFlags(cmd)
	return func(paths []string) error {
		flags.NoReport = flags.Quiet && !cmd.Flags().Changed("output")
		failed, err := p.app.console.Preview(flags, paths)
		if failed {
			p.app.verdict = exitFailed
		}
		return err
	}
}

// Health returns livediff health.
func (p *Plugin) Health() *cobra.Command { return p.app.healthCommand() }

// Drift returns livediff drift.
func (p *Plugin) Drift() *cobra.Command { return hideDumpFlags(p.app.driftCommand()) }

// hideDumpFlags hides the flags that describe a dump which was taken by hand.
func hideDumpFlags(cmd *cobra.Command) *cobra.Command {
	for _, name := range []string{"live", "observed-namespace"} {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			flag.Hidden = true
		}
	}
	return cmd
}

// UsageError adds to err where to find help.
func UsageError(cmd *cobra.Command, err error) error { return usageError(cmd, err) }
