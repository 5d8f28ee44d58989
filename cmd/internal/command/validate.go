package command

import (
	"github.com/spf13/cobra"

	"github.com/livediff/livediff/cmd/internal/cli"
)

const validateHelp = `Say which manifests an API server would refuse. Each document is judged as a
create with strict field validation, under the guards among the documents.

Exit code: 0 all would work, 1 a refusal or a stall, 2 an error or input that was not judged.`

const validateExamples = `  livediff validate deploy/
  helm template shop chart/ | livediff validate --kube-version 1.34 --crds crds/ -`

func (a *App) validateCommand() *cobra.Command {
	var flags cli.CompareFlags
	cmd := &cobra.Command{
		Use:     "validate [flags] FILE...",
		Short:   "Say which manifests a server would refuse",
		Long:    validateHelp,
		Example: validateExamples,
		Args:    needPaths,
		RunE:    a.comparing(&flags, (*cli.Comparison).Validate),
	}
	set := cmd.Flags()
	addServerFlags(cmd, &flags)
	set.StringVarP(&flags.Namespace, "namespace", "n", "", "`NAME` of the namespace for objects that name none")
	addOutputFlags(cmd, &flags)
	addChoice(cmd, &flags.Deployer, "deployer", "", "`TOOL` that applies, if not kubectl", cli.Deployers...)
	addChoice(cmd, &flags.Mode, "mode", "", "`MODE` of apply", cli.ApplyModes...)
	set.StringArrayVar(&flags.Ignore, "ignore", nil, "allow an unknown field at a `PATH`, or OBJECTS:PATH (repeatable)")
	set.StringArrayVar(&flags.Exclude, "exclude", nil, "leave out `OBJECTS`: KIND[.GROUP][[/NAMESPACE]/NAME], as globs (repeatable)")
	set.StringArrayVar(&flags.Include, "include", nil, "judge only these `OBJECTS` (repeatable)")
	set.BoolVar(&flags.AllowUnchecked, "allow-unchecked", false, "accept custom kinds whose CRD is not at hand")
	addColor(cmd, &flags.Color)
	set.BoolVar(&a.useVerdict, "exit-code", true, "exit 1 on a refusal or a stall; with =false only an error fails")
	addInputFlags(cmd, &flags.InputFlags)
	return cmd
}

// addServerFlags adds the flags that say what the server has.
func addServerFlags(cmd *cobra.Command, flags *cli.CompareFlags) {
	cmd.Flags().StringVar(&flags.KubeVersion, "kube-version", "", "`VERSION` of Kubernetes, such as 1.34; an API version that it lacks is refused")
	cmd.Flags().StringSliceVar(&flags.FeatureGates, "feature-gates", nil, "the server's `GATES` that differ from its release's, as NAME=true,NAME=false")
	cmd.Flags().StringArrayVar(&flags.CRDs, "crds", nil, "`PATH` of CRDs, JSON schemas or OpenAPI v3 documents (repeatable)")
}
