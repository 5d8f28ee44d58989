package cluster

import (
	"slices"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
)

// makers is what controllers and Jobs may create or fill after the deploy has sent its requests.
type makers struct {
	named    map[object.ID]bool
	patterns []references.Creation
}

func (s *State) findMakers() *makers {
	m := &makers{named: map[object.ID]bool{}}
	for _, o := range s.Objects {
		root := o.Next
		if root == nil && !o.Deleted {
			root = o.Live
		}
		obj, err := object.Read(root)
		if err != nil {
			continue
		}
		obj.ID = o.ID
		for _, creation := range references.Creates(obj) {
			if creation.AnyNamespace || creation.Prefix {
				m.patterns = append(m.patterns, creation)
			} else {
				m.named[creation.ID] = true
			}
		}
	}
	return m
}

// makes reports whether a known controller will create or fill an object.
func (m *makers) makes(id object.ID) bool {
	return m.named[id] || slices.ContainsFunc(m.patterns, func(c references.Creation) bool { return c.Matches(id) })
}
