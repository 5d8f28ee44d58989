// Command kubectl-livediff is a kubectl plugin. It fetches what a preview needs from
// a cluster, with GET requests alone, and hands it to livediff's own code.
// docs/kubectl.md is its manual.
package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/livediff/livediff/cmd/internal/cli"
	"github.com/livediff/livediff/cmd/internal/command"
	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/fetch"
	"github.com/livediff/livediff/diff/manifest"
)

const rootHelp = `Say what deploying manifests would change in the cluster, and whether it would
work. It only reads: it needs get and list, where kubectl diff needs patch.

It finds out by itself whether kubectl, Helm, Flux or Argo CD deploys them, and
fetches that tool's record, the CRDs, the guards and what the Pods refer to.

Exit code: 0 in sync, 1 different, refused or stalled (see --fail-on), 2 an
error or an object that was not judged.`

const rootExamples = `  kubectl livediff -f deploy/
  kubectl livediff -k apps/production --fail-on refused,stall,delete
  kubectl livediff helm upgrade shop ./chart -n prod -f values.yaml -- -o markdown
  kubectl livediff health -n shop
  kubectl livediff drift -A`

const healthHelp = `Judge the health of a namespace or of the cluster, and print a tree, worst first,
with the causes under each. It reads no Secret.

Exit code, for the worst verdict: 0 healthy or suspended, 1 degraded,
3 progressing or unknown. 2 is an error.`

const driftHelp = `Compare each Helm release in a namespace, or in the cluster, with the manifest in
its own record. It needs no chart. Hand edits count.

Exit code: 0 no drift, 1 drift, 2 an error or an object that was not judged.`

// plugin is one run of the command.
type plugin struct {
	commands *command.App
	// cluster is how livediff's code reaches the server. The command that runs fills it in.
	cluster cli.Cluster
	connection
}

func main() {
	p := &plugin{}
	p.cluster.Progress = p.progress
	p.commands = command.New(cli.Console{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Cluster: &p.cluster})
	root := p.previewCommand()
	root.AddCommand(p.helmCommand(),
		p.survey(p.commands.HealthCommand(), "Judge the health of a namespace or the cluster", healthHelp, (*fetch.Dump).Health),
		p.survey(p.commands.DriftCommand(), "Compare each Helm release with its own record", driftHelp, (*fetch.Dump).Drift))
	os.Exit(p.commands.Execute(root, os.Args[1:]))
}

func (p *plugin) previewCommand() *cobra.Command {
	var files, folders []string
	cmd := &cobra.Command{
		Use:               "kubectl-livediff (-f PATH | -k DIR)",
		Annotations:       map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl livediff"},
		Long:              rootHelp,
		Example:           rootExamples,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 || len(files)+len(folders) == 0 {
				return command.UsageError(cmd, errors.New("give each path with -f or -k, or one of the commands helm upgrade, health and drift"))
			}
			return nil
		},
	}
	cmd.Flags().StringSliceVarP(&files, "filename", "f", nil, "`PATH` of manifests: a file, a folder, or - (repeatable)")
	cmd.Flags().StringArrayVarP(&folders, "kustomize", "k", nil, "`DIR` with a kustomization (repeatable)")
	cmd.Flags().BoolP("recursive", "R", true, "a folder is always read with its subfolders")
	preview := p.commands.Preview(cmd)
	p.addClusterFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p.cluster.Fetch = func(ctx context.Context, deploy cli.Deploy) (*manifest.Set, error) {
			return p.take(ctx, cmd, func(dump *fetch.Dump, namespace string) error { return dump.Deploy(ctx, deploy, namespace) })
		}
		return preview(cmd, append(files, folders...))
	}
	return cmd
}

// survey makes one of livediff's commands read a namespace, or all of them, in place of its paths.
func (p *plugin) survey(cmd *cobra.Command, short, long string, fill func(*fetch.Dump, context.Context, string) error) *cobra.Command {
	cmd.Use, cmd.Short, cmd.Long, cmd.Example, cmd.Args = cmd.Name()+" [-n NAMESPACE | -A]", short, long, "", cobra.NoArgs
	if cmd.Flags().Lookup("namespace") == nil {
		cmd.Flags().StringP("namespace", "n", "", "`NAME` of the namespace to read")
	}
	everywhere := cmd.Flags().BoolP("all-namespaces", "A", false, "read the whole cluster")
	cmd.MarkFlagsMutuallyExclusive("namespace", "all-namespaces")
	p.addClusterFlags(cmd)
	cmd.PreRun = func(*cobra.Command, []string) {
		p.cluster.Fetch = func(ctx context.Context, _ cli.Deploy) (*manifest.Set, error) {
			return p.take(ctx, cmd, func(dump *fetch.Dump, namespace string) error {
				if *everywhere {
					namespace = ""
				}
				return fill(dump, ctx, namespace)
			})
		}
	}
	return cmd
}

func (p *plugin) addClusterFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.cluster.DumpFile, "save-dump", "", "save what was fetched, Secrets included, in a `FILE` for livediff")
	p.addFlags(cmd.Flags())
	// These describe a dump that was taken by hand.
	for _, name := range []string{"live", "observed-namespace"} {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			flag.Hidden = true
		}
	}
}

// take makes a dump of what fill adds.
func (p *plugin) take(ctx context.Context, cmd *cobra.Command, fill func(dump *fetch.Dump, namespace string) error) (*manifest.Set, error) {
	dump, namespace, err := p.connect(ctx, cmd.Flags())
	if err == nil {
		err = fill(dump, namespace)
	}
	if err != nil {
		return nil, err
	}
	return dump.Set(), nil
}
