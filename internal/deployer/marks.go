package deployer

import "github.com/livediff/livediff/internal/tree"

// marks adds a deployer's labels or annotations to a manifest.
type marks struct {
	tree.Edit
	field string
}

// marksOf edits "labels" or "annotations". A null value becomes "", as in Unstructured's
// getters, which the deployers use.
func marksOf(manifest tree.Map, field string) marks {
	m := marks{tree.Edit{Map: tree.GetMap(manifest, "metadata", field)}, field}
	for key, v := range m.Map {
		if v == nil {
			m.Set(key, "")
		}
	}
	return m
}

// override sets a mark, unless its value is not known.
func (m *marks) override(key, value string) {
	if value != "" && m.Map[key] != value {
		m.Set(key, value)
	}
}

// fill sets a mark unless the manifest has it, as one rendered by the deployer does.
func (m *marks) fill(key, value string) {
	if m.Map[key] == nil {
		m.override(key, value)
	}
}

func (m *marks) on(manifest tree.Map) tree.Map {
	if !m.Owned {
		return manifest
	}
	return tree.With(manifest, m.Map, "metadata", m.field)
}
