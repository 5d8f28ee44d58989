package strategy

import "github.com/livediff/livediff/internal/tree"

func discovery() group {
	return group{
		types: map[string]Type{
			"EndpointSlice":    unordered("endpoints", "ports"),
			"v1beta1.Endpoint": {Default: showNodeInTopology},
		},
		kinds: map[string]Kind{
			"EndpointSlice":    frozen("addressType"),
			"v1.EndpointSlice": {Create: createEndpointSlice, Update: dropDeprecatedTopology, fixed: []string{"addressType"}},
		},
	}
}

// showNodeInTopology copies nodeName into topology, as conversion to v1beta1 does.
func showNodeInTopology(endpoint tree.Map) tree.Map {
	const host = "kubernetes.io/hostname"
	if name := endpoint["nodeName"]; name != nil && tree.IsZero(tree.Get(endpoint, "topology", host)) {
		return tree.With(endpoint, name, "topology", host)
	}
	return endpoint
}

// dropDeprecatedTopology clears a field that v1 can read and not write, as soon as any
// endpoint changes. A hostname that live has in it becomes nodeName.
func dropDeprecatedTopology(next, live tree.Map) tree.Map {
	if tree.Equal(next["endpoints"], live["endpoints"]) {
		return next
	}
	hostOf := func(endpoint any) string {
		return tree.GetString(endpoint, "deprecatedTopology", "kubernetes.io/hostname")
	}
	known := map[string]bool{}
	for _, endpoint := range tree.GetList(live, "endpoints") {
		known[hostOf(endpoint)] = true
	}
	return eachItem(next, "endpoints", func(endpoint tree.Map) tree.Map {
		if host := hostOf(endpoint); host != "" && known[host] {
			endpoint = fill(endpoint, "nodeName", host)
		}
		return tree.Without(endpoint, "deprecatedTopology")
	})
}
