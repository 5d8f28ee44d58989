package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/livediff/livediff/cmd/internal/cli"
	"github.com/livediff/livediff/cmd/internal/command"
	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/fetch"
	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/helmcli"
	"github.com/livediff/livediff/diff/manifest"
)

const upgradeHelp = `Preview a helm upgrade. Give it the very arguments that you give Helm; the flags
below go after --. Your own helm ($HELM_BIN, or the one on the PATH) renders the
chart as a dry run, so values, lookups and capabilities are the real ones.`

const upgradeExamples = `  kubectl livediff helm upgrade shop ./chart -n prod -f values.yaml
  kubectl livediff helm upgrade --install shop ./chart -- --fail-on refused,stall,delete`

// helmConnection pairs each of kubectl's flags with Helm's flag and variable, so that both read one cluster.
var helmConnection = []struct{ kubectl, helm, variable string }{
	{"namespace", "namespace", "HELM_NAMESPACE"},
	{"kubeconfig", "kubeconfig", "KUBECONFIG"},
	{"context", "kube-context", "HELM_KUBECONTEXT"},
	{"as", "kube-as-user", "HELM_KUBEASUSER"},
	{"as-group", "kube-as-group", "HELM_KUBEASGROUPS"},
	{"server", "kube-apiserver", "HELM_KUBEAPISERVER"},
	{"token", "kube-token", "HELM_KUBETOKEN"},
	{"certificate-authority", "kube-ca-file", "HELM_KUBECAFILE"},
	{"tls-server-name", "kube-tls-server-name", "HELM_KUBETLS_SERVER_NAME"},
	{"insecure-skip-tls-verify", "kube-insecure-skip-tls-verify", "HELM_KUBEINSECURE_SKIP_TLS_VERIFY"},
}

// notForHelm are the flags that Helm has no way to follow, or that its own arguments decide.
var notForHelm = []string{"cluster", "user", "as-uid", "client-certificate", "client-key", "proxy-url", "helm-release", "map-namespace", "argocd"}

func (p *plugin) helmCommand() *cobra.Command {
	upgrade := &cobra.Command{
		Use:                   "upgrade RELEASE CHART [Helm's flags] [-- flags]",
		Short:                 "Preview a helm upgrade",
		Long:                  upgradeHelp,
		Example:               upgradeExamples,
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
	}
	preview := p.commands.Preview(upgrade)
	upgrade.Flags().StringVar(&p.cluster.RenderFile, "save-render", "", "save Helm's render, Secrets included, in a `FILE` for livediff")
	p.addClusterFlags(upgrade)
	for _, name := range append(notForHelm, "version") {
		upgrade.Flags().Lookup(name).Hidden = true
	}
	upgrade.RunE = func(cmd *cobra.Command, args []string) error {
		run := &helmRun{connection: &p.connection, flags: cmd.Flags()}
		if err := run.parse(args); errors.Is(err, helmcli.ErrHelp) {
			return cmd.Help()
		} else if err != nil {
			return command.UsageError(cmd, err)
		}
		p.cluster.Render, p.cluster.Fetch = run.render, run.fetch
		return preview(cmd, nil)
	}
	helm := &cobra.Command{
		Use: "helm upgrade RELEASE CHART", Short: upgrade.Short, DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return upgrade.Help()
			}
			return command.UsageError(upgrade, errors.New("only helm upgrade is previewed; for a first install, give it --install"))
		},
	}
	helm.AddCommand(upgrade)
	return helm
}

// helmRun is one preview of a helm upgrade.
type helmRun struct {
	*connection
	flags   *pflag.FlagSet
	upgrade *helmcli.Upgrade
	helm    helmcli.Helm

	// render leaves these for fetch.
	dump      *fetch.Dump
	namespace string
	settings  manifest.HelmUpgrade
}

func (r *helmRun) parse(args []string) (err error) {
	if dash := slices.Index(args, "--"); dash >= 0 {
		if err := r.flags.Parse(args[dash+1:]); err != nil {
			return err
		}
		args = args[:dash]
	}
	if wantsHelp, _ := r.flags.GetBool("help"); wantsHelp {
		return helmcli.ErrHelp
	} else if r.flags.NArg() > 0 {
		return errors.New("only livediff's flags go after --")
	}
	if i := slices.IndexFunc(notForHelm, r.flags.Changed); i >= 0 {
		return fmt.Errorf("--%s cannot be used with helm upgrade", notForHelm[i])
	}
	if r.upgrade, err = helmcli.Parse(args); err != nil {
		return err
	}
	return r.shareConnection()
}

// shareConnection gives kubectl's flags what Helm was told, and Helm what those then say.
func (r *helmRun) shareConnection() error {
	for _, setting := range helmConnection {
		flag, spellings := r.flags.Lookup(setting.kubectl), []string{setting.helm}
		if setting.kubectl != "insecure-skip-tls-verify" { // to Helm, that is about chart repositories
			spellings = append(spellings, setting.kubectl)
		}
		values := r.upgrade.Take(spellings...)
		if flag.Changed && values != nil {
			return fmt.Errorf("--%s is given both before and after --", flag.Name)
		}
		// $KUBECONFIG may list several files, and both programs read it by themselves.
		if inherited := os.Getenv(setting.variable); inherited != "" && !flag.Changed && values == nil && flag.Name != "kubeconfig" {
			if values = []string{inherited}; flag.Name == "as-group" {
				values = strings.Split(inherited, ",")
			}
		}
		for _, value := range values {
			if err := r.flags.Set(flag.Name, value); err != nil {
				return err
			}
		}
		if list, isList := flag.Value.(pflag.SliceValue); isList && flag.Changed {
			r.helm.Env = append(r.helm.Env, setting.variable+"="+strings.Join(list.GetSlice(), ","))
		} else if flag.Changed {
			r.helm.Env = append(r.helm.Env, setting.variable+"="+flag.Value.String())
		}
	}
	return nil
}

func (r *helmRun) render(ctx context.Context) (_ []byte, err error) {
	if driver := os.Getenv("HELM_DRIVER"); driver == "sql" || driver == "memory" {
		return nil, fmt.Errorf("HELM_DRIVER is %s, and only releases that are kept in Secrets or ConfigMaps can be read", driver)
	}
	if r.dump, r.namespace, err = r.connect(ctx, r.flags); err != nil {
		return nil, err
	}
	r.helm.Env = append(r.helm.Env, "HELM_NAMESPACE="+r.namespace)
	isInstalled, err := r.dump.IsInstalled(ctx, r.namespace, r.upgrade.Release)
	if err != nil {
		return nil, err
	}
	var render helmcli.Render
	switch {
	case isInstalled:
		render, err = r.helm.Upgrade(ctx, r.upgrade)
	case r.upgrade.IsOn("install"):
		api := r.dump.API()
		render, err = r.helm.Install(ctx, r.upgrade, api.Version, api.APIVersions())
	default:
		err = fmt.Errorf("the namespace %s has no release %s: check -n, or add --install", r.namespace, r.upgrade.Release)
	}
	r.settings = render.Upgrade
	return render.Text, err
}

func (r *helmRun) fetch(ctx context.Context, deploy cli.Deploy) (*manifest.Set, error) {
	deploy.Namespace, deploy.HelmRelease = r.namespace, r.upgrade.Release
	if err := r.dump.Deploy(ctx, deploy, r.namespace); err != nil {
		return nil, err
	}
	set := r.dump.Set()
	set.Coverage.Helm = &r.settings
	return set, nil
}
