package ownership

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// Node is a place in a field set. Its keys are "f:name" for a field,
// "k:{...}" for an item with keys, "v:..." for a set's member, and "." if the
// place itself is held as well as what is in it. Nil is a place that is not in
// the set.
type Node tree.Map

// IsMember reports whether the place itself is held.
func (n Node) IsMember() bool {
	return n != nil && (len(n) == 0 || n["."] != nil)
}

// IsLeaf reports whether the place is held with nothing named inside it.
func (n Node) IsLeaf() bool { return n != nil && len(n) == 0 }

// isSound reports whether n's own keys and children have the right form.
func (n Node) isSound() bool {
	for key, child := range n {
		if _, ok := child.(tree.Map); !ok || !IsKey(key) {
			return false
		}
	}
	return true
}

// IsKey reports whether key has the form of a Node's key.
func IsKey(key string) bool {
	return key == "." || (len(key) >= 2 && key[1] == ':' && strings.IndexByte("fkvi", key[0]) >= 0)
}

// Field returns the node of a map's key.
func (n Node) Field(name string) Node {
	if len(n) == 0 {
		return nil
	}
	var buffer [96]byte
	child, _ := n[string(append(append(buffer[:0], "f:"...), name...))].(tree.Map)
	return child
}

// Under returns the node that these map keys lead to.
func (n Node) Under(keys ...string) Node {
	for _, key := range keys {
		n = n.Field(key)
	}
	return n
}

// Union returns the node that holds all that any of nodes holds.
func Union(nodes []Node) Node { return union(nodes, 1) }

func union(nodes []Node, depth int) Node {
	if len(nodes) == 1 || depth > tree.MaxDepth {
		return nodes[0]
	}
	children, isMember := map[string][]Node{}, false
	for _, node := range nodes {
		isMember = isMember || (depth > 1 && node.IsMember())
		for key, child := range node {
			if child, isNode := child.(tree.Map); isNode && key != "." {
				children[key] = append(children[key], child)
			}
		}
	}
	out := make(Node, len(children)+1)
	for key, group := range children {
		out[key] = tree.Map(union(group, depth+1))
	}
	if isMember && len(out) > 0 {
		out["."] = tree.Map{}
	}
	return out
}

// Item returns the node of an item of the list type t.
func (n Node) Item(t *catalog.Type, item any) Node {
	if len(n) == 0 || !t.IsAssociative() {
		return nil
	}
	var buffer [128]byte
	key := appendItemKey(buffer[:0], t, item)
	child, found := n[string(key)].(tree.Map)
	if !found {
		// Servers differ in whether they escape these as encoding/json does.
		child, _ = n[htmlEscaper.Replace(string(key))].(tree.Map)
	}
	return child
}

// Respelled returns the node of a list of type t with its keys as Item spells
// them, and whether all of them could be read.
func (n Node) Respelled(t *catalog.Type) (respelled Node, sound bool) {
	respelled, sound = make(Node, len(n)), true
	for _, key := range tree.SortedKeys(n) {
		if key == "." {
			respelled[key] = n[key]
			continue
		}
		prefix, encoded, _ := strings.Cut(key, ":")
		item, err := tree.ParseLike(encoded, nil)
		if _, isNode := n[key].(tree.Map); err != nil || !isNode || (prefix != "k" && prefix != "v") {
			sound = false
			continue
		}
		respelled[string(appendItemKey(nil, t, item))] = n[key]
	}
	return respelled, sound
}

var htmlEscaper = strings.NewReplacer("<", `\u003c`, ">", `\u003e`, "&", `\u0026`, "\u2028", `\u2028`, "\u2029", `\u2029`)

func appendItemKey(out []byte, t *catalog.Type, item any) []byte {
	if t.IsSet {
		return append(append(out, "v:"...), tree.AppendJSON(nil, item)...)
	}
	keys := t.Keys
	if !slices.IsSorted(keys) {
		keys = slices.Sorted(slices.Values(keys))
	}
	out = append(out, "k:{"...)
	for _, key := range keys {
		if v := t.KeyValue(item, key); v != nil {
			if out[len(out)-1] != '{' {
				out = append(out, ',')
			}
			out = tree.AppendScalar(append(tree.AppendString(out, key), ':'), v)
		}
	}
	return append(out, '}')
}
