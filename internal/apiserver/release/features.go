package release

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// otherGates names the gates that no rule asks for, so that a server's own list can be given as it is.
//
//go:embed other_gates.txt
var otherGates string

// Has reports whether a gate is known to be on.
func (r Release) Has(gate *Gate) bool {
	if isOn, isSet := r.overrides[gate]; isSet {
		return isOn
	}
	return gate.enabled != notYet && r.Since(gate.enabled)
}

// Lacks reports whether a gate is known to be off. A release past Newest may have turned any on.
func (r Release) Lacks(gate *Gate) bool {
	return r.TurnsOff(gate) || r.IsKnown() && !r.IsPastNewest() && !r.Has(gate)
}

// TurnsOff reports whether a gate is off by the server's own setting, whatever its default.
func (r Release) TurnsOff(gate *Gate) bool {
	isOn, isSet := r.overrides[gate]
	return isSet && !isOn
}

// Predates reports whether the server is known to be older than a gate.
func (r Release) Predates(gate *Gate) bool { return r.Before(gate.first) }

// KnowsGates reports whether Has or Lacks can be true.
func (r Release) KnowsGates() bool { return r.IsKnown() || len(r.overrides) > 0 }

// WithGates returns the release of a server that is started with these gates. It
// fails for a setting with which that server would not start.
func (r Release) WithGates(settings map[string]bool) (Release, error) {
	if len(settings) == 0 {
		return r, nil
	}
	r.overrides = map[*Gate]bool{}
	others := strings.Fields(otherGates)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		index := slices.IndexFunc(gates, func(gate *Gate) bool { return gate.Name == name })
		if index < 0 {
			if slices.Contains(others, name) {
				continue
			}
			return r, fmt.Errorf("unknown feature gate %q: check its spelling, or leave it out", name)
		}
		switch gate := gates[index]; {
		case r.Predates(gate):
			return r, fmt.Errorf("the feature gate %s came in Kubernetes 1.%d, and the release is 1.%d", name, gate.first, r.Minor)
		case !settings[name] && gate.locked != notYet && r.Since(gate.locked):
			return r, fmt.Errorf("the feature gate %s cannot be turned off from Kubernetes 1.%d on", name, gate.locked)
		default:
			r.overrides[gate] = settings[name]
		}
	}
	return r, nil
}
