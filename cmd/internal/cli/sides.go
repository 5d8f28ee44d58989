package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
)

// sides are the two inputs of a comparison, in their roles.
type sides struct {
	// live is the older side if both are renders or both are dumps.
	desired, live input
	// alike says that both came from a cluster, or neither.
	alike bool
	// kubectl says that they are the temporary folders of kubectl diff.
	kubectl bool
	// isUnsaved says that the manifests are a render which is in no file.
	isUnsaved bool
}

func loadSides(read manifest.Options, beforePath, afterPath string) sides {
	kubectl := strings.HasPrefix(filepath.Base(beforePath), "LIVE-") && strings.HasPrefix(filepath.Base(afterPath), "MERGED-")
	read.AllowEmpty = read.AllowEmpty || kubectl

	// At once, so that two renders in pipes do not wait for each other.
	var before, after input
	withCollectorPaced(func() {
		var reading sync.WaitGroup
		reading.Go(func() { before = load(read, beforePath) })
		after = load(read, afterPath)
		reading.Wait()
	})

	return sides{desired: after, live: before, kubectl: kubectl, alike: kubectl}
}

// assignRoles takes the sides in the order given, and puts the dump on the live side.
func (s *sides) assignRoles(flag string, mode diff.Mode) error {
	side, err := manifest.LiveSide(s.live.Set, s.desired.Set)
	switch {
	case s.kubectl:
		return nil
	case flag == "first":
		side = manifest.First
	case flag == "second":
		side = manifest.Second
	case err != nil && mode == diff.Auto:
		return fmt.Errorf("%w; name the cluster's side with --live first or --live second, or compare the two as they are with --mode manifests", err)
	case err != nil:
		side = manifest.Neither
	}
	if s.alike = side == manifest.Neither || side == manifest.Both; side == manifest.Second {
		s.desired, s.live = s.live, s.desired
	}
	return nil
}

// areDumps is false for kubectl diff, whose second side is a prediction.
func (s sides) areDumps() bool { return !s.kubectl && s.live.FromCluster() && s.desired.FromCluster() }

func (s sides) locate(obj *unstructured.Unstructured, pointer string) diff.Position {
	if source := s.desired.ChartSource(obj); s.isUnsaved && source != nil {
		return diff.Position{File: source.Path}
	}
	if position := s.desired.Locate(obj, pointer); position.File != "" {
		return position
	}
	return s.live.Locate(obj, pointer)
}

func (s sides) objects() []*unstructured.Unstructured {
	return slices.Concat(s.desired.Objects, s.live.Objects)
}
