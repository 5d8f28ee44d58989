// Operator is a small operator on controller-runtime that writes through Differ.NextWrite,
// and a check of it against a real server and its controllers, in each way of writing.
//
// The operator is in reconcile.go, and the check in trial.go. Start it with
// "hack/conformance/run operator".
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/hack/internal/testserver"
)

var modes = []diff.Mode{diff.ServerSide, diff.Update, diff.Put, diff.ClientSide}

func main() {
	bin := flag.String("bin", "", "`folder` that holds etcd and Kubernetes' programs")
	flag.Parse()
	log.SetLogger(logr.Discard())
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *bin)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "operator:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, bin string) (err error) {
	scheme, crds, err := loadTypes()
	if err != nil {
		return err
	}
	server, err := testserver.Start(ctx, testserver.Options{Bin: bin, Guarded: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	started := time.Now()
	user, err := client.New(server.Config, client.Options{Scheme: scheme})
	if err != nil {
		return err
	}
	for _, crd := range crds {
		if err := user.Create(ctx, crd.DeepCopy()); err != nil {
			return err
		}
	}
	if err := eventually(ctx, func() error { return errors.Join(user.List(ctx, &list[Shop]{}), user.List(ctx, &list[Backup]{})) }); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, mode := range modes {
		for _, strict := range []bool{false, true} {
			t := &trial{user: user, mode: mode, strict: strict, crds: crds}
			group.Go(func() error { return t.run(ctx, server.Config) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	fmt.Printf("%d operators converged in %.1f s\n", 2*len(modes), time.Since(started).Seconds())
	return nil
}

// eventually returns the last error if check does not pass within a minute.
func eventually(ctx context.Context, check func() error) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for {
		err := check()
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(50 * time.Millisecond):
		}
	}
}
