// Guarded compares livediff's refusals and stalls with what a guarded server and its
// controllers do.
//
// Each scenario gets a namespace with random guards, installs a random workload, and then
// changes it under a quota that has little room. Start it with "hack/conformance/run guarded";
// docs/conformance.md describes the output.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/livediff/livediff/hack/internal/testserver"
)

var errDisagreed = errors.New("livediff and the cluster disagree")

func main() {
	bin := flag.String("bin", "", "`folder` that holds etcd and Kubernetes' programs")
	seed := flag.Uint64("seed", 1, "seed of the scenarios")
	count := flag.Int("count", 100, "number of scenarios")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *bin, *seed, *count)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "guarded:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, bin string, seed uint64, count int) (err error) {
	server, err := testserver.Start(ctx, testserver.Options{Bin: bin, Guarded: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	c, err := newCluster(ctx, server.Config)
	if err != nil {
		return err
	}
	var mutex sync.Mutex
	agreed, disagreed := map[string]int{}, 0
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(12) // a scenario mostly waits
	for i := range count {
		group.Go(func() error {
			s := scenario{cluster: c, random: rand.New(rand.NewPCG(seed, uint64(i))), namespace: fmt.Sprint("team-", i)} //nolint:gosec // it must repeat
			trials, err := s.play(ctx)
			mutex.Lock()
			defer mutex.Unlock()
			for _, t := range trials {
				if t.agrees() {
					agreed[t.step+", "+t.observed.String()]++
				} else {
					disagreed++
					fmt.Printf("%s, %s:\n  livediff: %s %s\n  cluster:  %s %s\n%s\n", s.namespace, t.step, t.foreseen, t.foreseen.detail, t.observed, t.observed.detail, t.story)
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	total := disagreed
	for _, outcome := range slices.Sorted(maps.Keys(agreed)) {
		total += agreed[outcome]
		fmt.Printf("%5d  %s\n", agreed[outcome], outcome)
	}
	if fmt.Printf("-seed %d -count %d: %d deploys, %d disagreed\n", seed, count, total, disagreed); disagreed > 0 {
		return errDisagreed
	}
	return nil
}
