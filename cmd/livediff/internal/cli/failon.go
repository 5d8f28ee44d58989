package cli

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
)

// gates are the values of --fail-on. NewReport applies Policy.OmitStatus and OmitHealth to a result.
var gates = []struct {
	name  string
	fails func(*diff.Result) bool
}{
	{"drift", func(r *diff.Result) bool { return diff.NewReport(r).Status != diff.InSync }},
	{"refused", isRefused},
	{"stall", func(r *diff.Result) bool { return len(r.Stalls()) > 0 }},
	{"replace", (*diff.Result).NeedsReplace},
	{"delete", func(r *diff.Result) bool { return r.Status == diff.Extraneous }},
	{"restart", func(r *diff.Result) bool {
		return slices.ContainsFunc(r.Changes, func(c diff.Change) bool { return c.RestartsPods })
	}},
	{"degraded", func(r *diff.Result) bool { return diff.NewReport(r).Health == health.Degraded }},
}

func isRefused(r *diff.Result) bool { return len(r.Refusals()) > 0 }

// Gates returns the values of --fail-on, the default first.
func Gates() []string {
	names := make([]string, len(gates))
	for i, gate := range gates {
		names[i] = gate.name
	}
	return names
}

// parseFailOn returns whether a result fails the run.
func parseFailOn(values []string) (func(*diff.Result) bool, error) {
	if values == nil {
		return gates[0].fails, nil
	}
	var chosen []func(*diff.Result) bool
	for name := range strings.SplitSeq(strings.Join(values, ","), ",") {
		name = strings.ToLower(strings.TrimSpace(name))
		if err := oneOf("--fail-on", name, Gates()...); err != nil {
			return nil, err
		}
		chosen = append(chosen, gates[slices.Index(Gates(), name)].fails)
	}
	return func(r *diff.Result) bool {
		return slices.ContainsFunc(chosen, func(fails func(*diff.Result) bool) bool { return fails(r) })
	}, nil
}
