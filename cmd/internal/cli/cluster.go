package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
)

// Cluster takes the place of a dump's path. Only the kubectl plugin has one.
type Cluster struct {
	// Fetch takes a dump. The Deploy is empty for the commands that have no manifests.
	Fetch func(context.Context, Deploy) (*manifest.Set, error)
	// Render, unless nil, takes the place of the manifests' paths.
	Render func(context.Context) ([]byte, error)
	// Progress says how far Fetch has come.
	Progress func() string
	// DumpFile and RenderFile, unless empty, are where to save what those two return.
	DumpFile, RenderFile string
}

// Deploy is what a dump is taken for.
type Deploy struct {
	Manifests []*unstructured.Unstructured
	// Namespace, Deployer and HelmRelease are empty unless a flag or a setting gives them.
	Namespace   string
	Deployer    diff.Deployer
	HelmRelease string
	// Prune asks for the objects with Selector's labels that have no manifest.
	Prune    bool
	Selector string
}

const (
	clusterName = "the cluster"
	renderName  = "Helm's render"
)

// Preview compares the manifests with the Cluster.
func (r *Comparison) Preview() (failed bool, err error) {
	var s sides
	if r.Cluster.Render != nil {
		s.desired, s.isUnsaved = r.render(r.read), r.Cluster.RenderFile == ""
	} else {
		s.desired = r.loadShowing(r.read, r.paths)
	}
	if r.tell(s.desired); s.desired.unusable() {
		return false, ErrReported
	}
	if s.desired.Coverage != nil {
		return false, errors.New(s.desired.name + ": a saved dump is among the manifests: keep it in another folder")
	}
	if err := r.moved.apply(s.desired); err != nil {
		return false, err
	}
	opts := r.options
	if r.argoCD != nil {
		opts = r.argoCD.Apply(opts)
	}
	s.live = r.fetch(r.read, Deploy{
		Manifests: s.desired.Objects, Namespace: opts.Namespace, Deployer: opts.Deployer, HelmRelease: r.flags.HelmRelease,
		Prune: r.flags.Prune || r.flags.Selector != "", Selector: r.flags.Selector,
	})
	if r.tell(s.live); s.live.unusable() {
		return false, ErrReported
	}
	return r.compare(s)
}

func (c Console) render(read manifest.Options) input {
	var text []byte
	err := c.untilInterrupted(func() string { return "waiting for helm" }, func(ctx context.Context) (err error) {
		text, err = c.Cluster.Render(ctx)
		return err
	})
	name := renderName
	if file := c.Cluster.RenderFile; err == nil && file != "" {
		name, err = file, c.save(file, text)
	}
	return parse(name, text, err, read)
}

// fetch reads a saved dump back, so that the report is the one that the file gives.
func (c Console) fetch(read manifest.Options, deploy Deploy) input {
	var set *manifest.Set
	err := c.untilInterrupted(c.Cluster.Progress, func(ctx context.Context) (err error) {
		set, err = c.Cluster.Fetch(ctx, deploy)
		return err
	})
	if err == nil && c.Cluster.DumpFile == "" {
		return input{Set: set, name: clusterName}
	}
	var text bytes.Buffer
	if err == nil {
		err = set.WriteDump(&text)
	}
	if err == nil {
		err = c.save(c.Cluster.DumpFile, text.Bytes())
	}
	return parse(c.Cluster.DumpFile, text.Bytes(), err, read)
}

// parse reads text, unless getting it failed with err.
func parse(name string, text []byte, err error, read manifest.Options) input {
	set := &manifest.Set{}
	if err == nil {
		set, err = manifest.Read(name, bytes.NewReader(text), read)
	}
	return input{Set: set, name: name, err: err}
}

// untilInterrupted cancels work on Ctrl-C, and waits for it to end.
func (c Console) untilInterrupted(status func() string, work func(context.Context) error) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if c.whileShowing(status, func() { err = work(ctx) }); ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

// save writes a file that only its owner may read, even if it was there before.
func (c Console) save(path string, text []byte) error {
	const ownerOnly = 0o600
	if path == "-" {
		return errors.New("standard output is for the report: save to a file")
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if err := os.Chmod(path, ownerOnly); err != nil {
			return fmt.Errorf("saving: %w", err)
		}
	}
	if err := os.WriteFile(path, text, ownerOnly); err != nil {
		return fmt.Errorf("saving: %w", err)
	}
	c.say("warning", path+" may hold Secrets in the clear: do not publish it")
	return nil
}
