package merge

import (
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// settleAliases finds removals that have no effect, because the server restores the
// field from its alias, as serviceAccountName from serviceAccount. applied reports
// whether the last apply set the value under keys.
func (s *state) settleAliases(merged, desired tree.Map, t *catalog.Type, applied func(keys ...string) bool) tree.Map {
	if t.Form != catalog.Struct || t.Def.Aliases == nil {
		return merged
	}
	meant := merged
	for field, alias := range t.Def.Aliases {
		switch kept := merged[alias].(type) {
		case tree.Map:
			if !applied(field) {
				continue
			}
			edit := tree.Edit{Map: kept}
			for key := range kept {
				if applied(field, key) && tree.Get(desired, field, key) == nil && tree.Get(desired, alias, key) == nil {
					edit.Delete(key)
				}
			}
			meant = tree.With(meant, edit.Map, alias)
		case string, nil:
			switch {
			case !tree.IsZero(desired[field]):
			case !tree.IsZero(desired[alias]):
				meant = tree.With(meant, desired[alias], field)
			case applied(field) || applied(alias):
				meant = tree.Without(tree.Without(meant, field), alias)
			}
		}
	}
	s.MaySkip = s.MaySkip || !tree.SameMap(meant, merged)
	if s.asIntended {
		return meant
	}
	return merged
}
