package validate

import "maps"

// core joins the core group's files, one for each topic.
func core() group {
	joined := group{}
	for _, part := range []group{pods(), containers(), security(), placement(), volumes(), claims(), services(), configuration(), quotas()} {
		maps.Copy(joined, part)
	}
	joined["Event"] = coreEvent()
	joined["NamespaceSpec"] = onCreate(fields{"finalizers": each(finalizerName)})
	joined["NodeSpec"] = all{
		unchecked("configSource"),
		fields{"taints": unique{"key", "effect"}, "podCIDR": ipRange, "podCIDRs": all{each(legacyRange()), check(onePerFamily)}},
	}
	joined["Taint"] = fields{"key": qualifiedName, "value": labelValue}
	return joined
}
