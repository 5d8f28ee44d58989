package main

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// apiGates are the feature gates without which some API is not served. Other
// gates keep their defaults, since livediff predicts a default cluster.
var apiGates = []string{
	"CSIStorageCapacity", "ClusterTrustBundle", "CoordinatedLeaderElection",
	"DRADeviceTaints", "DynamicResourceAllocation", "MutatingAdmissionPolicy", "PodCertificateRequest",
	"StorageVersionMigrator", "ValidatingAdmissionPolicy", "VolumeAttributesClass",
}

// configuredAdmission are the plugins that obey objects which the suite
// generates. They would call webhooks, or let one kind's history change another's.
var configuredAdmission = []string{
	"MutatingAdmissionWebhook", "ValidatingAdmissionWebhook", "MutatingAdmissionPolicy",
	"ValidatingAdmissionPolicy", "ResourceQuota", "LimitRanger", "PodSecurity",
}

// cluster is a throw-away etcd and kube-apiserver on loopback.
type cluster struct {
	bin, dir  string
	config    *rest.Config
	processes []*exec.Cmd
	exited    chan error
}

func startCluster(ctx context.Context, bin, featureGates string) (*cluster, error) {
	dir, err := os.MkdirTemp("", "livediff-conformance-")
	if err != nil {
		return nil, err
	}
	c := &cluster{bin: bin, dir: dir, exited: make(chan error, 2)}
	if err := c.start(ctx, featureGates); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the servers: %w\n%s", err, c.logTails()), c.stop())
	}
	return c, nil
}

func (c *cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *cluster) program(name string) string { return filepath.Join(c.bin, name) }

// command gives the program no environment, so that no proxy or kubeconfig of
// the user's applies.
func (c *cluster) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"HOME=" + c.dir, "KUBECONFIG=" + c.path("kubeconfig"), "GOGC=300"}
	return cmd
}

func (c *cluster) start(ctx context.Context, featureGates string) error {
	ports, err := freePorts(ctx, 3)
	if err != nil {
		return err
	}
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	if err := c.writeCredentials("https://127.0.0.1:" + ports[2]); err != nil {
		return err
	}
	err = c.spawn(ctx, "etcd", "--data-dir", c.path("etcd"), "--unsafe-no-fsync", "--logger", "zap", "--log-level", "error",
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	if err != nil {
		return err
	}
	help, err := c.command(ctx, c.program("kube-apiserver"), "--help").CombinedOutput()
	if err != nil {
		return fmt.Errorf("kube-apiserver --help: %w", err)
	}
	args := append(versionFlags(string(help), featureGates),
		"--etcd-servers", etcd, "--cert-dir", c.path("certs"), "--secure-port", ports[2],
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none",
		"--token-auth-file", c.path("tokens.csv"), "--service-account-key-file", c.path("signing.key"),
		"--service-account-signing-key-file", c.path("signing.key"), "--service-account-issuer", "https://issuer.invalid",
		"--service-cluster-ip-range", "10.96.0.0/16", "--allow-privileged", "--runtime-config", "api/all=true")
	if err := c.spawn(ctx, "kube-apiserver", args...); err != nil {
		return err
	}
	return c.waitUntilReady(ctx)
}

// versionFlags returns the flags that depend on the release. The server refuses
// names that it does not know, and its help text lists those that it does.
func versionFlags(help, featureGates string) []string {
	var gates, plugins []string
	for _, gate := range apiGates {
		if strings.Contains(help, gate+"=true|false") {
			gates = append(gates, gate+"=true")
		}
	}
	if featureGates != "" {
		gates = append(gates, featureGates)
	}
	for _, plugin := range configuredAdmission {
		if strings.HasSuffix(plugin, "Webhook") || strings.Contains(help, " "+plugin+",") {
			plugins = append(plugins, plugin)
		}
	}
	flags := []string{"--feature-gates=" + strings.Join(gates, ","), "--disable-admission-plugins=" + strings.Join(plugins, ",")}
	if strings.Contains(help, "--enable-priority-and-fairness") {
		flags = append(flags, "--enable-priority-and-fairness=false")
	}
	if strings.Contains(help, "--insecure-port") {
		flags = append(flags, "--insecure-port=0")
	}
	return flags
}

func freePorts(ctx context.Context, n int) (ports []string, err error) {
	for range n {
		listener, listenErr := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if listenErr != nil {
			return nil, listenErr
		}
		defer func() { err = errors.Join(err, listener.Close()) }()
		ports = append(ports, strings.TrimPrefix(listener.Addr().String(), "127.0.0.1:"))
	}
	return ports, nil
}

func (c *cluster) writeCredentials(address string) error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	token := rand.Text()
	kubeconfig := fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "Config", "current-context": "suite",
		"clusters": [{"name": "suite", "cluster": {"server": %q, "insecure-skip-tls-verify": true}}],
		"users": [{"name": "suite", "user": {"token": %q}}],
		"contexts": [{"name": "suite", "context": {"cluster": "suite", "user": "suite"}}]}`, address, token)
	for name, content := range map[string][]byte{
		"signing.key": pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
		"tokens.csv":  []byte(token + ",admin,1,system:masters\n"),
		"kubeconfig":  kubeconfig,
	} {
		if err := os.WriteFile(c.path(name), content, 0o600); err != nil {
			return err
		}
	}
	if c.config, err = clientcmd.RESTConfigFromKubeConfig(kubeconfig); err != nil {
		return err
	}
	c.config.QPS = -1
	c.config.Timeout = 2 * time.Minute
	c.config.DisableCompression = true
	c.config.WarningHandler = rest.NoWarnings{}
	return nil
}

func (c *cluster) spawn(ctx context.Context, program string, args ...string) error {
	log, err := os.Create(c.path(program + ".log"))
	if err != nil {
		return err
	}
	cmd := c.command(ctx, c.program(program), args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return errors.Join(err, log.Close())
	}
	c.processes = append(c.processes, cmd)
	go func() { c.exited <- errors.Join(fmt.Errorf("%s exited", program), cmd.Wait(), log.Close()) }()
	return nil
}

func (c *cluster) waitUntilReady(ctx context.Context) error {
	client, err := discovery.NewDiscoveryClientForConfig(c.config)
	if err != nil {
		return err
	}
	deadline := time.After(3 * time.Minute)
	for {
		err := client.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
		if err == nil {
			return nil
		}
		select {
		case exit := <-c.exited:
			c.exited <- exit // stop waits for it
			return exit
		case <-deadline:
			return fmt.Errorf("not ready in time: %w", err)
		case <-time.After(250 * time.Millisecond):
		}
	}
}

func (c *cluster) logTails() string {
	var tails string
	for _, name := range []string{"etcd.log", "kube-apiserver.log"} {
		if log, err := os.ReadFile(c.path(name)); err == nil {
			tails += fmt.Sprintf("%s ends:\n%s\n", name, log[max(0, len(log)-1500):])
		}
	}
	return tails
}

func (c *cluster) stop() error {
	for _, cmd := range c.processes {
		if err := cmd.Process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
			return err
		}
	}
	for range c.processes {
		<-c.exited
	}
	return os.RemoveAll(c.dir)
}
