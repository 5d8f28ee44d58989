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
	// namesakes holds the Secret that is named after each custom resource of the deploy whose operator is not known.
	namesakes map[object.ID]bool
}

func (s *State) findMakers() *makers {
	m := &makers{named: map[object.ID]bool{}, namesakes: map[object.ID]bool{}}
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
		creations := references.Creates(obj)
		if creations == nil && o.Next != nil && !s.Server.KindOf(obj.APIVersion, o.Kind).Builtin {
			m.namesakes[object.ID{Kind: "Secret", Namespace: o.Namespace, Name: o.Name}] = true
		}
		for _, creation := range creations {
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
