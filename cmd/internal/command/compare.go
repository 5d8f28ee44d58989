package command

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/livediff/livediff/cmd/internal/cli"
	"github.com/livediff/livediff/diff"
)

const compareHelp = `livediff says whether applying manifests would change a cluster's objects, what
would change, and whether they are healthy. It needs no access to the cluster.

BEFORE and AFTER are files, folders, or - for standard input. If one of them is
a dump of a cluster, it is the live side, in either position. Otherwise BEFORE
is the old version and AFTER the new.

Exit code: 0 in sync, 1 different, refused or stalled (see --fail-on), 2 an
error or an object that was not judged.`

const compareExamples = `  # Has the cluster drifted from the manifests?
  kubectl get -R -f deploy/ --ignore-not-found --show-managed-fields -o yaml > live.yaml
  livediff live.yaml deploy/

  # What does this pull request change?
  livediff -o markdown <(helm template shop old/) <(helm template shop new/)

  # Leave a field alone, and see every difference that does not count
  livediff --ignore Deployment/web:.spec.replicas --explain live.yaml deploy/

  # As kubectl's diff program
  KUBECTL_EXTERNAL_DIFF=livediff kubectl diff -f deploy/`

func (a *App) compareCommand() *cobra.Command {
	var flags cli.CompareFlags
	cmd := &cobra.Command{
		Use:     "livediff [flags] BEFORE AFTER",
		Long:    compareHelp,
		Example: compareExamples,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return UsageError(cmd, fmt.Errorf("need two paths, BEFORE and AFTER, but got %d", len(args)))
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE:              a.comparing(&flags, (*cli.Comparison).Compare),
	}
	a.addCompareFlags(cmd, &flags)
	return cmd
}

func (a *App) addCompareFlags(cmd *cobra.Command, flags *cli.CompareFlags) {
	set := cmd.Flags()
	set.StringVarP(&flags.Namespace, "namespace", "n", "", "`NAME` of the namespace for objects that name none")
	addOutputFlags(cmd, flags)
	set.BoolVar(&flags.Explain, "explain", false, "also list each difference that does not count, and why")
	set.BoolVar(&flags.Strict, "strict", false, "also count what an apply would leave in place, such as hand edits")
	set.StringVar(&flags.HelmRelease, "helm-release", "", "the manifests are the whole next revision of the release `NAME`")
	addChoice(cmd, &flags.Deployer, "deployer", "", "`TOOL` that applies", cli.Deployers...)
	set.BoolVar(&flags.ForceConflicts, "force-conflicts", false, "the deployer is run with --force-conflicts")
	set.BoolVar(&flags.TakeOwnership, "take-ownership", false, "Helm is run with --take-ownership")
	set.BoolVar(&flags.ForceReplace, "force-replace", false, "Helm is run with --force-replace, or Helm 3 with --force")
	set.BoolVar(&flags.CreateNamespace, "create-namespace", false, "Helm is run with --create-namespace")
	set.BoolVar(&flags.NoHooks, "no-hooks", false, "Helm is run with --no-hooks")
	addChoice(cmd, &flags.Mode, "mode", "", "`MODE` of apply", cli.Modes...)
	addChoice(cmd, &flags.Live, "live", "", "`SIDE` that is the cluster's", cli.LiveSides...)
	set.StringVar(&flags.FieldManager, "field-manager", "", "`NAME` of who applies or updates")
	set.StringArrayVar(&flags.Ignore, "ignore", nil, "ignore a `PATH`, or OBJECTS:PATH (repeatable)")
	set.StringArrayVar(&flags.Exclude, "exclude", nil, "leave out `OBJECTS`: KIND[.GROUP][[/NAMESPACE]/NAME], as globs (repeatable)")
	set.StringArrayVar(&flags.Include, "include", nil, "compare only these `OBJECTS` (repeatable)")
	set.StringArrayVar(&flags.MapNamespaces, "map-namespace", nil, "pair the objects of two namespaces, given as `OLD=NEW` (repeatable)")
	set.BoolVar(&flags.Prune, "prune", false, "report objects of the dump that have no manifest")
	set.StringVarP(&flags.Selector, "selector", "l", "", "compare, and prune, only objects with these `LABELS`")
	set.StringArrayVar(&flags.ObservedNamespaces, "observed-namespace", nil, "`NAME` of a namespace that the dump covers; others are unknown (repeatable)")
	addServerFlags(cmd, flags)
	set.StringArrayVar(&flags.ArgoCD, "argocd", nil, "`FILE` with argocd-cm or an Application (repeatable)")
	set.BoolVar(&flags.ShowSecrets, "show-secrets", false, "print secret values")
	addColor(cmd, &flags.Color)
	set.StringArrayVar(&flags.FailOn, "fail-on", nil, "`WHAT` exits 1, as a list of "+strings.Join(diff.FailOnAll.Names(), ", ")+" (default "+diff.DefaultFailOn.String()+")")
	set.BoolVar(&a.useVerdict, "exit-code", true, "exit 1 on a difference; with =false only an error fails")
	addInputFlags(cmd, &flags.InputFlags)
	set.Bool("version", false, "print the version") // declared here so that cobra does not take -v
}

// Preview gives a command of the kubectl plugin the flags of a comparison, and returns the function that runs one.
func (a *App) Preview(cmd *cobra.Command) func(cmd *cobra.Command, paths []string) error {
	var flags cli.CompareFlags
	a.addCompareFlags(cmd, &flags)
	return a.comparing(&flags, (*cli.Comparison).Preview)
}
