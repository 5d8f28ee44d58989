package command

import (
	"github.com/spf13/cobra"

	"github.com/livediff/livediff/cmd/internal/cli"
)

const normalizeHelp = `Print objects in canonical form, sorted by group, kind, namespace and name.
Two manifests that mean the same give the same text. Secret values are masked.`

const normalizeExamples = `  helm template shop chart/ | livediff normalize - > shop.golden.yaml
  livediff normalize --crds crds/ -o json deploy/`

func (a *App) normalizeCommand() *cobra.Command {
	var flags cli.NormalizeFlags
	cmd := &cobra.Command{
		Use:     "normalize [flags] FILE...",
		Short:   "Print objects in canonical form",
		Long:    normalizeHelp,
		Example: normalizeExamples,
		Args:    needPaths,
		RunE:    func(_ *cobra.Command, args []string) error { return a.console.Normalize(flags, args) },
	}
	addChoice(cmd, &flags.Output, "output", "o", "`FORMAT`", "yaml", "json")
	cmd.Flags().StringArrayVar(&flags.CRDs, "crds", nil, "`PATH` of CRDs, JSON schemas or OpenAPI v3 documents (repeatable)")
	cmd.Flags().BoolVar(&flags.ShowSecrets, "show-secrets", false, "print secret values")
	addInputFlags(cmd, &flags.InputFlags)
	return cmd
}
