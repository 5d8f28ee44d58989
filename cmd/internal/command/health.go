package command

import (
	"github.com/spf13/cobra"

	"github.com/livediff/livediff/cmd/internal/cli"
	"github.com/livediff/livediff/health"
)

const healthHelp = `Judge the health of live objects, and print a tree, worst first, with the
causes under each. Causes are found among Pods, claims, endpoints and Events,
so put those in the dump.

Exit code, for the worst verdict: 0 healthy or suspended, 1 degraded,
3 progressing or unknown. 2 is an error. An evicted Pod or an old failed Job
that its workload has got over does not count.`

const healthExamples = `  kubectl get all,pvc,endpointslices,events -n shop -o yaml | livediff health -
  livediff health -o json -l app=web live.yaml`

// HealthCommand returns livediff health.
func (a *App) HealthCommand() *cobra.Command {
	var flags cli.HealthFlags
	cmd := &cobra.Command{
		Use:     "health [flags] LIVE...",
		Short:   "Judge the health of live objects",
		Long:    healthHelp,
		Example: healthExamples,
		Args:    needPaths,
		RunE: func(_ *cobra.Command, args []string) error {
			worst, err := a.console.Health(flags, args)
			a.verdict = healthExitCode(worst)
			return err
		},
	}
	addChoice(cmd, &flags.Output, "output", "o", "`FORMAT`", cli.HealthFormats...)
	cmd.Flags().StringVarP(&flags.Namespace, "namespace", "n", "", "judge only objects in the namespace of this `NAME`")
	cmd.Flags().StringVarP(&flags.Selector, "selector", "l", "", "judge only objects with these `LABELS`")
	cmd.Flags().StringArrayVar(&flags.Exclude, "exclude", nil, "do not judge `OBJECTS`: KIND[.GROUP][[/NAMESPACE]/NAME], as globs (repeatable)")
	cmd.Flags().BoolVar(&flags.All, "all", false, "list every Healthy object, and failed Pods and Jobs that are superseded")
	cmd.Flags().BoolVar(&flags.Strict, "strict", false, "give an object the worst verdict among its causes")
	cmd.Flags().BoolVar(&flags.ShowSecrets, "show-secrets", false, "print secret values")
	addColor(cmd, &flags.Color)
	cmd.Flags().BoolVar(&a.useVerdict, "exit-code", true, "exit 1 or 3 unless healthy; with =false only an error fails")
	addInputFlags(cmd, &flags.InputFlags)
	return cmd
}

func healthExitCode(worst health.Status) int {
	switch worst {
	case health.None, health.Healthy, health.Suspended:
		return exitOK
	case health.Degraded, health.Missing:
		return exitDegraded
	default:
		return exitPending
	}
}
