package main

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/spf13/pflag"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // the one provider that kubectl still has
	"k8s.io/client-go/tools/clientcmd"

	"github.com/livediff/livediff/cmd/internal/cli"
	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/fetch"
	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/kube"
	"github.com/livediff/livediff/internal/display"
)

// connection is kubectl's flags that choose a cluster, and the client made from them.
type connection struct {
	kubeconfig string
	overrides  clientcmd.ConfigOverrides
	client     atomic.Pointer[kube.Client]
}

func (c *connection) addFlags(set *pflag.FlagSet) {
	set.StringVar(&c.kubeconfig, clientcmd.RecommendedConfigPathFlag, "", "the kubeconfig `FILE` to use")
	names := clientcmd.RecommendedConfigOverrideFlags("")
	// -n is livediff's own, and no server takes a password any more.
	names.ContextOverrideFlags.Namespace, names.AuthOverrideFlags.Username, names.AuthOverrideFlags.Password = clientcmd.FlagInfo{}, clientcmd.FlagInfo{}, clientcmd.FlagInfo{}
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(&c.overrides, set, names)
}

// connect starts a dump, and returns the namespace of -n or else of the context.
func (c *connection) connect(ctx context.Context, flags *pflag.FlagSet) (_ *fetch.Dump, namespace string, err error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = c.kubeconfig, nil
	c.overrides.Context.Namespace = flags.Lookup("namespace").Value.String()
	loaded := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &c.overrides)
	config, err := loaded.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("no cluster is configured: set $KUBECONFIG, or give --kubeconfig or --context")
	} else if err != nil {
		return nil, "", err
	}
	if namespace, _, err = loaded.Namespace(); err != nil {
		return nil, "", err
	}
	config.UserAgent = "kubectl-livediff/" + cli.Version()
	client, err := kube.NewClient(config)
	if err != nil {
		return nil, "", err
	}
	c.client.Store(client)
	dump, err := fetch.Start(ctx, client)
	return dump, namespace, err
}

func (c *connection) progress() string {
	if client := c.client.Load(); client != nil && client.Answered.Load() > 0 {
		return "reading the cluster, " + display.Count(int(client.Answered.Load()), "request") + " so far"
	}
	return "connecting to the cluster"
}
