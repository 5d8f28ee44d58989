package rules

import (
	"reflect"
	"slices"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// node is a node in a trie of directives' paths, so that a step of a walk costs the same
// however many paths there are.
type node struct {
	traits
	// step leads here from the node above.
	step paths.Matcher
	// ends holds the directives whose paths end here, in their order.
	ends []*Directive
	// next holds the nodes below. Those that a key or a filter's first term leads
	// to are also in byKey or byTerm, and the others in unindexed.
	next, unindexed []*node
	byKey           map[string]*node
	byTerm          map[string]map[string][]*node
	// deep holds the ".." steps, which match at any depth. It has isDeep set, and stays in
	// the State of every place below.
	deep   *node
	isDeep bool
	// indexBelow says that a step below names an item by its index.
	indexBelow bool
}

// traits are what the directives that share a node have in common.
type traits struct {
	action Action
	// sides says on which of the two objects an index in a path counts.
	sides [2]bool
	// lastIndex counts the steps up to the last that names an item by its index.
	lastIndex int
}

var bothSides = [2]bool{true, true}

// tries holds one trie for each value of traits.
type tries []*node

func (t *tries) add(d *Directive, sides [2]bool) {
	wanted := traits{action: d.Action, sides: sides}
	for i, step := range d.pattern {
		if step.HasIndex() {
			wanted.lastIndex = i + 1
		}
	}
	i := slices.IndexFunc(*t, func(root *node) bool { return root.traits == wanted })
	if i < 0 {
		i, *t = len(*t), append(*t, &node{traits: wanted})
	}
	at := (*t)[i]
	for depth, step := range d.pattern {
		if at.indexBelow = depth < wanted.lastIndex; step.IsDeep {
			if at.deep == nil {
				at.deep = &node{traits: wanted, isDeep: true, indexBelow: at.indexBelow}
			}
			at = at.deep
		}
		at = at.below(step)
	}
	at.ends = append(at.ends, d)
}

// start appends the state at an object's root.
func (t tries) start(s State) State {
	for _, root := range t {
		s = s.enter(root)
	}
	return s
}

// below returns the node that step leads to, which it makes if there is none.
func (n *node) below(step paths.Matcher) *node {
	key, isKey, hasTerm := step.Key, step.HasKey && step.IsKeyOnly(), len(step.Filter) > 0
	var alike []*node
	switch {
	case isKey && n.byKey[key] != nil:
		return n.byKey[key]
	case hasTerm:
		alike = n.byTerm[step.Filter[0].Key][termText(step.Filter[0].Value)]
	case step.IsAny:
		alike = n.unindexed
	}
	if i := slices.IndexFunc(alike, func(other *node) bool { return reflect.DeepEqual(other.step, step) }); i >= 0 {
		return alike[i]
	}
	child := &node{traits: n.traits, step: step}
	switch n.next = append(n.next, child); {
	case isKey:
		put(&n.byKey, key, child)
	case hasTerm:
		term := step.Filter[0]
		byValue := n.byTerm[term.Key]
		put(&byValue, termText(term.Value), append(alike, child))
		put(&n.byTerm, term.Key, byValue)
	default:
		n.unindexed = append(n.unindexed, child)
	}
	return child
}

func put[V any](m *map[string]V, key string, v V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = v
}

// termText is the same for all values that a filter takes as equal.
func termText(v any) string {
	if text, isString := v.(string); isString {
		return text
	}
	return string(tree.AppendScalar(nil, v))
}

// keysOnly returns a node with just those of n's steps that accept no item.
func (n *node) keysOnly() *node {
	keep := func(nodes []*node) []*node {
		return slices.DeleteFunc(slices.Clone(nodes), func(child *node) bool { return !child.step.IsKeyOnly() })
	}
	return &node{traits: n.traits, indexBelow: n.indexBelow, next: keep(n.next), unindexed: keep(n.unindexed), byKey: n.byKey}
}
