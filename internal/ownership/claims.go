package ownership

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// Claims is the managers that hold one place or something inside it.
type Claims []Claim

// Claim is one manager's node at a place.
type Claim struct {
	Manager string
	Node    Node
}

// ClaimsOf returns the claims at an object's root.
func ClaimsOf(entries []Entry) Claims {
	claims := make(Claims, 0, len(entries))
	for _, entry := range entries {
		if len(entry.Fields) > 0 {
			claims = append(claims, Claim{entry.Manager, entry.Fields})
		}
	}
	return claims
}

// Field descends to a key of parent, the live map of type t.
func (c Claims) Field(t *catalog.Type, parent tree.Map, name string) Claims {
	return c.descend(isAtomicMap(t, parent), func(n Node) Node { return n.Field(name) })
}

// isAtomicMap tells what a leaf on a map means: all of it, or, on a map that
// merges by key, only that it was applied empty.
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
	return c.descend(!t.IsAssociative(), func(n Node) Node { return n.Item(t, item) })
}

// wholeNode marks a claim that is inherited from an atomic value, so that it
// reaches everything inside.
var wholeNode = Node{}

func (c Claims) descend(leafHoldsAll bool, child func(Node) Node) Claims {
	var out Claims
	for _, claim := range c {
		if claim.Node.IsLeaf() && (leafHoldsAll || tree.SameMap(claim.Node, wholeNode)) {
			out = append(out, Claim{claim.Manager, wholeNode})
		} else if node := child(claim.Node); node != nil {
			out = append(out, Claim{claim.Manager, node})
		}
	}
	// Where anyone names a child the value is not atomic, and a leaf is a parent that others have emptied.
	if len(out) > 1 && slices.ContainsFunc(out, func(claim Claim) bool { return len(claim.Node) > 0 }) {
		for i, claim := range out {
			if claim.Node.IsLeaf() {
				out[i].Node = emptiedNode
			}
		}
	}
	return out
}

var emptiedNode = Node{".": tree.Map{}}

// Managers names those that hold the place or, if none does, something in it.
func (c Claims) Managers() string {
	if len(c) == 1 {
		return c[0].Manager
	}
	anyMember := slices.ContainsFunc(c, func(claim Claim) bool { return claim.Node.IsMember() })
	var names []string
	for _, claim := range c {
		if claim.Node.IsMember() || !anyMember {
			names = append(names, claim.Manager)
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
