package compare

import (
	"maps"
	"slices"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Unknowns tells of the places where a value is a [tree.Unknown] or is encrypted.
type Unknowns struct {
	Count int
	// Path and Why are those of the first place.
	Path paths.Path
	Why  string
}

func (u *Unknowns) add(path paths.Path, why string) {
	if why == "" {
		return
	}
	if u.Count++; u.Count == 1 {
		u.Path, u.Why = slices.Clone(path), why
	}
}

// whyUnknown returns "" for a value that is known.
func (c *Config) whyUnknown(v any) string {
	if c.Encrypted && tree.IsEncrypted(v) {
		return "SOPS has encrypted it"
	}
	return tree.WhyUnknown(v)
}

// UnknownIn finds the unknown values in content.
func (c *Config) UnknownIn(content tree.Map) (found Unknowns) {
	c.findUnknown(content, nil, &found)
	return found
}

func (c *Config) findUnknown(v any, path paths.Path, found *Unknowns) {
	switch v := v.(type) {
	case tree.Map:
		if !tree.HoldsPlaceholder(v) {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			c.findUnknown(v[key], append(path, paths.Field(key)), found)
		}
	case []any:
		for i, item := range v {
			if tree.HoldsPlaceholder(item) {
				c.findUnknown(item, append(path, paths.Step{IsItem: true, Index: [2]int{i, i}}), found)
			}
		}
	case string:
		found.add(path, c.whyUnknown(v))
	}
}

// whyIncomparable returns why two values that both exist cannot be compared, or "". Two
// lists cannot if an item's key is unknown, since their items cannot be paired.
func (w *walker) whyIncomparable(before, after any, at place) string {
	if before == absent || after == absent {
		return ""
	}
	for _, v := range [...]any{after, before} {
		why := w.whyUnknown(v)
		for _, item := range tree.GetList(v) {
			if why == "" && at.typ.Unordered {
				why = w.whyUnknown(item)
			}
			for _, key := range at.typ.Keys {
				if why == "" {
					why = w.whyUnknown(tree.Get(item, key))
				}
			}
		}
		if why != "" && !tree.Equal(before, after) {
			return why
		}
	}
	return ""
}
