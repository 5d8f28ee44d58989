package strategy

import "github.com/livediff/livediff/internal/tree"

func nodes() group {
	return group{
		types: map[string]Type{"NodeSpec": {Default: defaultNodeSpec, Unordered: []string{"taints"}}},
		kinds: map[string]Kind{"Node": {Create: createNode, Update: updateNode, refuses: nodeRefuses}},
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

func createNode(node tree.Map) tree.Map { return taintNewNode(updateNode(node, nil)) }

// updateNode drops the retired configSource unless the node already has one.
func updateNode(next, live tree.Map) tree.Map {
	if tree.Get(live, "spec", "configSource") != nil {
		return next
	}
	return tree.Without(next, "spec", "configSource")
}

func nodeRefuses(c change) bool {
	return c.altersOnceSet("spec", "podCIDR") ||
		c.altersOnceSet("spec", "podCIDRs") ||
		c.altersOnceSet("spec", "providerID") ||
		c.alters("spec", "externalID")
}
