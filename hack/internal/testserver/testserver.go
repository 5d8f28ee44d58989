// Package testserver runs a throw-away Kubernetes control plane on loopback.
package testserver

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
	"slices"
	"strconv"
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

// The webhook plugins are always off, so that no object can make the server dial out.
// The guards would let one kind's history change another's, so they run only on request.
var (
	webhooks = []string{"MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"}
	guards   = []string{"MutatingAdmissionPolicy", "ValidatingAdmissionPolicy", "ResourceQuota", "LimitRanger", "PodSecurity"}
)

const controllers = "deployment,replicaset,statefulset,daemonset,job,resourcequota,serviceaccount,root-ca-cert-publisher"

// Options say what to run.
type Options struct {
	// Bin is the folder that holds etcd and Kubernetes' programs.
	Bin string
	// FeatureGates are more gates for the server, as A=true,B=false.
	FeatureGates string
	// Guarded turns on Pod Security, limit ranges, quotas, policies and the controllers that create Pods.
	Guarded bool
	// AuditedUser, unless empty, has the requests in its name logged to Path("audit.log").
	AuditedUser string
}

// Server is a running control plane. Its kubeconfig is at Path("kubeconfig").
type Server struct {
	Config *rest.Config
	// FeatureGates holds those that the server was started with.
	FeatureGates map[string]bool
	bin, dir     string
	processes    []*exec.Cmd
	exited       chan error
}

// Start returns once the server is ready.
func Start(ctx context.Context, options Options) (*Server, error) {
	dir, err := os.MkdirTemp("", "livediff-conformance-")
	if err != nil {
		return nil, err
	}
	s := &Server{bin: options.Bin, dir: dir, exited: make(chan error, 3)}
	if err := s.start(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the servers: %w\n%s", err, s.LogTails()), s.Stop())
	}
	return s, nil
}

// Path names a file in a folder that goes with the server.
func (s *Server) Path(name string) string { return filepath.Join(s.dir, name) }

// Program names one of the installed programs.
func (s *Server) Program(name string) string { return filepath.Join(s.bin, name) }

// Command gives the program no environment, so that no proxy or kubeconfig of
// the user's applies.
func (s *Server) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"HOME=" + s.dir, "KUBECONFIG=" + s.Path("kubeconfig"), "GOGC=300"}
	return cmd
}

func (s *Server) start(ctx context.Context, options Options) error {
	ports, err := freePorts(ctx, 3)
	if err != nil {
		return err
	}
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	if err := s.writeCredentials("https://127.0.0.1:" + ports[2]); err != nil {
		return err
	}
	err = s.spawn(ctx, "etcd", "--data-dir", s.Path("etcd"), "--unsafe-no-fsync", "--logger", "zap", "--log-level", "error",
		"--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	if err != nil {
		return err
	}
	help, err := s.Command(ctx, s.Program("kube-apiserver"), "--help").CombinedOutput()
	if err != nil {
		return fmt.Errorf("kube-apiserver --help: %w", err)
	}
	s.FeatureGates = map[string]bool{}
	for _, gate := range featureGates(string(help), options) {
		name, value, _ := strings.Cut(gate, "=")
		s.FeatureGates[name], _ = strconv.ParseBool(value) // the server does not start with a bad one
	}
	args := append(versionFlags(string(help), options),
		"--etcd-servers", etcd, "--cert-dir", s.Path("certs"), "--secure-port", ports[2],
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none",
		"--token-auth-file", s.Path("tokens.csv"), "--service-account-key-file", s.Path("signing.key"),
		"--service-account-signing-key-file", s.Path("signing.key"), "--service-account-issuer", "https://issuer.invalid",
		"--service-cluster-ip-range", "10.96.0.0/16", "--allow-privileged", "--runtime-config", "api/all=true")
	if options.AuditedUser != "" {
		if args, err = s.withAudit(args, options.AuditedUser); err != nil {
			return err
		}
	}
	if err := s.spawn(ctx, "kube-apiserver", args...); err != nil {
		return err
	}
	if err := s.waitUntilReady(ctx); err != nil || !options.Guarded {
		return err
	}
	return s.spawn(ctx, "kube-controller-manager", "--kubeconfig", s.Path("kubeconfig"), "--secure-port", "0", "--leader-elect=false",
		"--kube-api-qps", "500", "--kube-api-burst", "500", "--controllers", controllers)
}

// withAudit adds a user with no rights, whose token is its name, and logs each of its requests.
func (s *Server) withAudit(args []string, user string) ([]string, error) {
	tokens, err := os.ReadFile(s.Path("tokens.csv"))
	if err != nil {
		return nil, err
	}
	policy := fmt.Appendf(nil, `{"apiVersion": "audit.k8s.io/v1", "kind": "Policy",
		"rules": [{"level": "Metadata", "users": [%q], "omitStages": ["ResponseStarted", "ResponseComplete"]}]}`, user)
	err = errors.Join(os.WriteFile(s.Path("audit.json"), policy, 0o600),
		os.WriteFile(s.Path("tokens.csv"), fmt.Appendf(tokens, "%[1]s,%[1]s,2\n", user), 0o600))
	return append(args, "--authorization-mode", "RBAC", "--audit-policy-file", s.Path("audit.json"), "--audit-log-path", s.Path("audit.log")), err
}

func featureGates(help string, options Options) (gates []string) {
	for _, gate := range apiGates {
		if strings.Contains(help, gate+"=true|false") {
			gates = append(gates, gate+"=true")
		}
	}
	if options.FeatureGates != "" {
		gates = append(gates, strings.Split(options.FeatureGates, ",")...)
	}
	return gates
}

// versionFlags returns the flags that depend on the release. The server refuses
// names that it does not know, and its help text lists those that it does.
func versionFlags(help string, options Options) []string {
	plugins := slices.Clone(webhooks)
	for _, plugin := range guards {
		if !options.Guarded && strings.Contains(help, " "+plugin+",") {
			plugins = append(plugins, plugin)
		}
	}
	flags := []string{"--feature-gates=" + strings.Join(featureGates(help, options), ","), "--disable-admission-plugins=" + strings.Join(plugins, ",")}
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

func (s *Server) writeCredentials(address string) error {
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
		if err := os.WriteFile(s.Path(name), content, 0o600); err != nil {
			return err
		}
	}
	if s.Config, err = clientcmd.RESTConfigFromKubeConfig(kubeconfig); err != nil {
		return err
	}
	s.Config.QPS = -1
	s.Config.Timeout = 2 * time.Minute
	s.Config.DisableCompression = true
	s.Config.WarningHandler = rest.NoWarnings{}
	return nil
}

func (s *Server) spawn(ctx context.Context, program string, args ...string) error {
	log, err := os.Create(s.Path(program + ".log"))
	if err != nil {
		return err
	}
	cmd := s.Command(ctx, s.Program(program), args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return errors.Join(err, log.Close())
	}
	s.processes = append(s.processes, cmd)
	go func() { s.exited <- errors.Join(fmt.Errorf("%s exited", program), cmd.Wait(), log.Close()) }()
	return nil
}

func (s *Server) waitUntilReady(ctx context.Context) error {
	client, err := discovery.NewDiscoveryClientForConfig(s.Config)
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
		case exit := <-s.exited:
			s.exited <- exit // stop waits for it
			return exit
		case <-deadline:
			return fmt.Errorf("not ready in time: %w", err)
		case <-time.After(250 * time.Millisecond):
		}
	}
}

// LogTails returns the end of the servers' logs.
func (s *Server) LogTails() string {
	var tails string
	for _, name := range []string{"etcd.log", "kube-apiserver.log"} {
		if log, err := os.ReadFile(s.Path(name)); err == nil {
			tails += fmt.Sprintf("%s ends:\n%s\n", name, log[max(0, len(log)-1500):])
		}
	}
	return tails
}

// Stop ends the programs and deletes their data.
func (s *Server) Stop() error {
	for _, cmd := range s.processes {
		if err := cmd.Process.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
			return err
		}
	}
	for range s.processes {
		<-s.exited
	}
	return os.RemoveAll(s.dir)
}
