package strategy

import (
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func nodes() group {
	return group{
		types: map[string]Type{"NodeSpec": {Default: defaultNodeSpec, Unordered: []string{"taints"}}},
		kinds: map[string]Kind{"Node": {Create: createNode, Update: updateNode, Refuses: nodeRefuses}},
	}
}

// defaultNodeSpec makes podCIDR the first of podCIDRs; podCIDR wins.
func defaultNodeSpec(spec tree.Map) tree.Map {
	single, first := spec["podCIDR"], itemAt(spec["podCIDRs"], 0)
	if tree.IsZero(single) {
		return tree.With(spec, first, "podCIDR")
	}
	if tree.Same(single, first) {
		return spec
	}
	return tree.With(spec, []any{single}, "podCIDRs")
}

func createNode(node tree.Map) tree.Map { return taintNewNode(updateNode(node, nil, nil)) }

// updateNode drops the retired configSource unless the node already has one.
func updateNode(next, live, _ tree.Map) tree.Map {
	if tree.Get(live, "spec", "configSource") != nil {
		return next
	}
	return tree.Without(next, "spec", "configSource")
}

func nodeRefuses(change paths.Path, next, live, _ tree.Map, _ release.Release) bool {
	return altersOnceSet(change, next, live, "spec", "podCIDR") ||
		altersOnceSet(change, next, live, "spec", "podCIDRs") ||
		altersOnceSet(change, next, live, "spec", "providerID") ||
		alters(change, next, live, "spec", "externalID")
}
