package command

import (
	"github.com/spf13/cobra"

	"github.com/livediff/livediff/cmd/internal/cli"
)

const driftHelp = `Compare each Helm release in a dump with the manifest in its own record. It needs
no chart. Hand edits count, and the report shows what would undo them.

Exit code: 0 no drift, 1 drift, 2 an error or an object that was not judged.`

const driftExamples = `  # kubectl livediff drift does this on a cluster.
  mkdir live
  kubectl get secret -l owner=helm,name=shop -o yaml > live/release.yaml
  helm get manifest shop | kubectl get -f - --ignore-not-found --show-managed-fields -o yaml > live/objects.yaml
  livediff drift live/`

// DriftCommand returns livediff drift.
func (a *App) DriftCommand() *cobra.Command {
	flags := cli.CompareFlags{Deployer: "auto", FailOn: []string{"drift"}} // nothing is deployed, so nothing is refused
	cmd := &cobra.Command{
		Use:     "drift [flags] DUMP...",
		Short:   "Compare each Helm release in a dump with its own record",
		Long:    driftHelp,
		Example: driftExamples,
		Args:    needPaths,
		RunE:    a.comparing(&flags, (*cli.Comparison).Drift),
	}
	set := cmd.Flags()
	addOutputFlags(cmd, &flags)
	set.BoolVar(&flags.Explain, "explain", false, "also list each difference that does not count, and why")
	set.StringArrayVar(&flags.Ignore, "ignore", nil, "ignore a `PATH`, or OBJECTS:PATH (repeatable)")
	set.StringArrayVar(&flags.Exclude, "exclude", nil, "leave out `OBJECTS`: KIND[.GROUP][[/NAMESPACE]/NAME], as globs (repeatable)")
	set.StringArrayVar(&flags.Include, "include", nil, "compare only these `OBJECTS` (repeatable)")
	set.StringVarP(&flags.Selector, "selector", "l", "", "compare only objects with these `LABELS`")
	set.StringArrayVar(&flags.ObservedNamespaces, "observed-namespace", nil, "`NAME` of a namespace that the dump covers; others are unknown (repeatable)")
	addServerFlags(cmd, &flags)
	set.BoolVar(&flags.ShowSecrets, "show-secrets", false, "print secret values")
	addColor(cmd, &flags.Color)
	set.BoolVar(&a.useVerdict, "exit-code", true, "exit 1 on drift; with =false only an error fails")
	addInputFlags(cmd, &flags.InputFlags)
	return cmd
}
