package cluster

import (
	"slices"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
	"github.com/livediff/livediff/internal/tree"
)

// makers is what controllers and Jobs may create or fill after the deploy has sent its requests.
type makers struct {
	named    map[object.ID]bool
	patterns []references.Creation
	// writable holds each namespace and kind for which the deploy brings a role that may
	// create objects. A ClusterRole counts under no namespace.
	writable map[object.ID]bool
}

var writableKinds = map[string]string{"secrets": "Secret", "configmaps": "ConfigMap"}

func (s *State) findMakers() *makers {
	m := &makers{named: map[object.ID]bool{}, writable: map[object.ID]bool{}}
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
		if o.Next != nil && o.Group == "rbac.authorization.k8s.io" {
			m.addRole(o)
		}
	}
	return m
}

func (m *makers) addRole(role *Object) {
	for _, rule := range tree.GetList(role.Next, "rules") {
		lists := func(field string, values ...any) bool {
			return slices.ContainsFunc(tree.GetList(rule, field), func(item any) bool { return item == "*" || (!tree.IsContainer(item) && slices.Contains(values, item)) })
		}
		for plural, kind := range writableKinds {
			if lists("apiGroups", "") && lists("resources", plural) && lists("verbs", "create", "update", "patch") {
				m.writable[object.ID{Kind: kind, Namespace: role.Namespace}] = true
			}
		}
	}
}

// makes reports whether a known controller will create or fill an object.
func (m *makers) makes(id object.ID) bool {
	return m.named[id] || slices.ContainsFunc(m.patterns, func(c references.Creation) bool { return c.Matches(id) })
}

// mayWrite reports whether the deploy's own Pods may create an object, as a chart's Job
// or operator does with a webhook's certificate.
func (m *makers) mayWrite(id object.ID) bool {
	return m.writable[object.ID{Kind: id.Kind}] || m.writable[object.ID{Kind: id.Kind, Namespace: id.Namespace}]
}
