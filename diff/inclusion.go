package diff

import (
	"slices"

	"github.com/livediff/livediff/internal/compare/rules"
)

// unusedInclusions warns of each that selects none of the objects.
func (d *Differ) unusedInclusions(groups []*group) []Warning {
	var warnings []Warning
	for _, selector := range d.include {
		if !slices.ContainsFunc(groups, func(g *group) bool {
			return slices.ContainsFunc(slices.Concat(g.desired, g.live), func(in *input) bool {
				return selector.Matches(&rules.Subject{ID: g.id, Live: in.Object})
			})
		}) {
			warnings = append(warnings, Warning{Code: WarnUnusedRule, Message: "the inclusion " + selector.String() + " matched no object" + selector.Hint()})
		}
	}
	return warnings
}
