package rules

const (
	presetSetOrder = "set-order"
	// PresetAnySetOrder is set-order, even where the author made the order.
	PresetAnySetOrder      = "any-set-order"
	presetAggregatedRules  = "aggregated-rules"
	presetInjectedCABundle = "injected-ca-bundle"
	presetQuantitySpelling = "quantity-spelling"
)

func presets() []string { return append(Recommended(), PresetAnySetOrder) }

// Recommended returns the names of the built-in rules that are on by default.
func Recommended() []string {
	return []string{presetSetOrder, presetAggregatedRules, presetInjectedCABundle, presetQuantitySpelling}
}

func (a *Active) addPreset(rule *Rule, subject *Subject) error {
	switch rule.preset {
	case presetSetOrder:
		a.SetOrder = rule
	case PresetAnySetOrder:
		a.SetOrder, a.AnySetOrder = rule, rule
	case presetQuantitySpelling:
		a.QuantitySpelling = rule
	case presetAggregatedRules:
		if subject.Group == "rbac.authorization.k8s.io" && subject.Kind == "ClusterRole" && subject.Desired.Root["aggregationRule"] != nil {
			return a.ignore(rule, bothSides, ".rules")
		}
	case presetInjectedCABundle:
		// Between two manifests nothing was injected: a bundle that goes is a change.
		if subject.Live.FromCluster() || !subject.Manifests {
			a.InjectedCABundle = rule
		}
	}
	return nil
}
