package ownership

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// Claims is the managers that hold one place or something inside it.
type Claims struct {
	All []Claim
	// crowd is nil below minCrowd claims.
	crowd *crowd
}

// crowd indexes many claims by child key, to avoid a scan at each step.
type crowd struct {
	byChild map[string][]Claim
	leaves  []Claim
}

// Real objects have a handful of managers.
const minCrowd = 16

func newClaims(all []Claim) Claims {
	if len(all) < minCrowd {
		return Claims{All: all}
	}
	c := &crowd{byChild: map[string][]Claim{}}
	for _, claim := range all {
		if claim.Node.IsLeaf() {
			c.leaves = append(c.leaves, claim)
		}
		for key := range claim.Node {
			c.byChild[key] = append(c.byChild[key], claim)
		}
	}
	return Claims{all, c}
}

// naming returns the claims that have either spelling of a child key, and the leaves.
func (c *crowd) naming(key, otherSpelling string) []Claim {
	if otherSpelling == key {
		return slices.Concat(c.byChild[key], c.leaves)
	}
	return slices.Concat(c.byChild[key], c.byChild[otherSpelling], c.leaves)
}

// Claim is one manager's node at a place.
type Claim struct {
	Manager string
	Node    Node
}

// ClaimsOf returns the claims at an object's root.
func ClaimsOf(entries []Entry) Claims {
	claims := make([]Claim, 0, len(entries))
	for _, entry := range entries {
		if len(entry.Fields) > 0 {
			claims = append(claims, Claim{entry.Manager, entry.Fields})
		}
	}
	return newClaims(claims)
}

// Field descends to a key of parent, the live map of type t.
func (c Claims) Field(t *catalog.Type, parent tree.Map, name string) Claims {
	if c.crowd != nil {
		c.All = c.crowd.naming("f:"+name, "f:"+name)
	}
	return c.descend(isAtomicMap(t, parent), func(n Node) Node { return n.Field(name) })
}

// isAtomicMap reports whether a leaf in a field set owns all of m. On a granular map, a
// leaf means only that the map was applied empty.
func isAtomicMap(t *catalog.Type, m tree.Map) bool {
	return t.Atomic || (len(m) > 0 && (t.Form == catalog.Any || t.OrAny))
}

// HoldsAll reports whether the claim covers all of v, the live value of type t.
func (c Claim) HoldsAll(t *catalog.Type, v any) bool {
	m, isMap := v.(tree.Map)
	return c.Node.IsLeaf() && (!isMap || isAtomicMap(t, m) || tree.SameMap(c.Node, wholeNode))
}

// Item descends to an item of a list of type t.
func (c Claims) Item(t *catalog.Type, item any) Claims {
	if c.crowd != nil {
		key := string(appendItemKey(nil, t, item))
		c.All = c.crowd.naming(key, htmlEscaper.Replace(key))
	}
	return c.descend(!t.IsAssociative(), func(n Node) Node { return n.Item(t, item) })
}

// wholeNode marks a claim that is inherited from an atomic value, so that it
// reaches everything inside.
var wholeNode = Node{}

func (c Claims) descend(leafHoldsAll bool, child func(Node) Node) Claims {
	var out []Claim
	for _, claim := range c.All {
		if claim.Node.IsLeaf() && (leafHoldsAll || tree.SameMap(claim.Node, wholeNode)) {
			out = append(out, Claim{claim.Manager, wholeNode})
		} else if node := child(claim.Node); node != nil {
			out = append(out, Claim{claim.Manager, node})
		}
	}
	// If a manager owns a child, the value is not atomic, so a leaf owns only the value itself.
	if len(out) > 1 && slices.ContainsFunc(out, func(claim Claim) bool { return len(claim.Node) > 0 }) {
		for i, claim := range out {
			if claim.Node.IsLeaf() {
				out[i].Node = emptiedNode
			}
		}
	}
	return newClaims(out)
}

var emptiedNode = Node{".": tree.Map{}}

// Managers names those that hold the place or, if none does, something in it.
func (c Claims) Managers() string {
	if len(c.All) == 1 {
		return c.All[0].Manager
	}
	anyMember := slices.ContainsFunc(c.All, func(claim Claim) bool { return claim.Node.IsMember() })
	var names []string
	for _, claim := range c.All {
		if claim.Node.IsMember() || !anyMember {
			names = append(names, claim.Manager)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
