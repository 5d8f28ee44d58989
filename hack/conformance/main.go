// Conformance compares livediff's predictions with what real deployers and a real
// API server do.
//
// It starts etcd and kube-apiserver, generates objects of every kind that the
// server stores, deploys and edits them at random, and exits with 1 if a
// prediction is wrong. Start it through the script "run" in this folder;
// docs/conformance.md describes the output.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/livediff/livediff/hack/internal/testserver"
)

type config struct {
	bin              string
	helm3, helm4     string
	argoCD           string
	featureGates     string
	seed             uint64
	count            int
	duration         time.Duration
	kinds, workflows *regexp.Regexp
	workers          int
	kubectlEvery     int
	verbose          bool
	record           string
	saveFile         string
	failuresFile     string
	replay           string
}

func parseFlags() config {
	var c config
	flag.StringVar(&c.bin, "bin", "", "`folder` that holds etcd, kube-apiserver and kubectl")
	flag.StringVar(&c.helm3, "helm3", "", "the Helm 3 `program`")
	flag.StringVar(&c.helm4, "helm4", "", "the Helm 4 `program`")
	flag.StringVar(&c.argoCD, "argocd", "", "the `program` that hack/bench/argosync builds")
	flag.StringVar(&c.featureGates, "feature-gates", "", "more feature `gates` for the server, as A=true,B=false")
	flag.Uint64Var(&c.seed, "seed", 1, "seed of the random edits")
	flag.IntVar(&c.count, "count", 1, "rounds; each plays one history of a small kind, and several of a large one")
	flag.DurationVar(&c.duration, "duration", 0, "play whole rounds for this long, instead of -count")
	c.kinds, c.workflows = new(regexp.Regexp), new(regexp.Regexp)
	flag.TextVar(c.kinds, "kind", regexp.MustCompile(""), "only the kinds that match this `regexp`, such as '^apps/v1/Deployment$'")
	flag.TextVar(c.workflows, "way", regexp.MustCompile(""), "only the workflows that match this `regexp`, such as '^(helm|flux)'")
	flag.IntVar(&c.workers, "workers", 3, "kinds in progress at once")
	flag.IntVar(&c.kubectlEvery, "kubectl-every", 100, "repeat one client-side dry run in `N` with the kubectl program; 0 for none")
	flag.BoolVar(&c.verbose, "v", false, "also list counts by kind, and the places behind each cause")
	flag.StringVar(&c.record, "record", "", "write a sample of the cases, and the CRDs, into this `folder`")
	flag.StringVar(&c.saveFile, "save", "", "write every case to this `file`, one a line")
	flag.StringVar(&c.failuresFile, "failures", "", "write each disagreement to this `file`, as -save does")
	flag.StringVar(&c.replay, "replay", "", "judge the cases of this saved `file`, with no server")
	flag.Parse()
	return c
}

func main() {
	// The suite's heap is small and short-lived, and the server needs the cores.
	debug.SetGCPercent(400)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, parseFlags())
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "conformance:", err)
	if errors.Is(err, errDisagreed) {
		os.Exit(1)
	}
	os.Exit(2)
}

var errDisagreed = errors.New("livediff and the server disagree")

func run(ctx context.Context, c config) (err error) {
	switch {
	case flag.NArg() > 0 || c.workers < 1 || c.count < 1 || c.replay == "" && (c.bin == "" || c.helm3 == "" || c.helm4 == ""):
		return errors.New("usage: hack/conformance/run [VERSION] [flags]; -count and -workers must be positive")
	case c.playsHelmReleases():
		releasesErr := playHelmReleases(ctx, c)
		if (len(c.chosenWorkflows()) == 0 && !c.playsArgoCD()) || (releasesErr != nil && !errors.Is(releasesErr, errDisagreed)) {
			return releasesErr
		}
		defer func() { err = cmp.Or(err, releasesErr) }()
	case len(c.chosenWorkflows()) == 0 && !c.workflows.MatchString(argoWorkflow):
		return fmt.Errorf("no workflow matches %q", c.workflows)
	}
	var s *suite
	if c.replay != "" {
		s, err = replay(c)
	} else {
		s, err = playOnServer(ctx, c)
	}
	if err != nil {
		return err
	}
	r := s.withArgoCD(s.report())
	fmt.Print(r)
	if err := s.save(); err != nil {
		return err
	}
	if !r.passed {
		return errDisagreed
	}
	return nil
}

func playOnServer(ctx context.Context, c config) (_ *suite, err error) {
	servers, err := testserver.Start(ctx, testserver.Options{Bin: c.bin, FeatureGates: c.featureGates})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, servers.Stop()) }()

	s, err := newSuite(ctx, c, servers)
	if err != nil {
		return nil, err
	}
	rounds := c.count
	if len(c.chosenWorkflows()) > 0 {
		rounds, err = s.play(ctx)
	}
	if err == nil && c.playsArgoCD() {
		s.applications, err = s.playArgoCD(ctx, rounds)
	}
	if err != nil {
		return nil, err
	}
	fmt.Printf("Kubernetes %s, -seed %d -count %d\n", s.Version, c.seed, rounds)
	return s, nil
}
