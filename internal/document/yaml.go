package document

import (
	"errors"
	"io"
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

var (
	errKeyType = errors.New("a key must be a string, a number or a boolean")
	errMerge   = errors.New(`the merge key "<<" needs a map or a list of maps`)
)

// parseYAML parses one document. Only the library's syntax tree is used: its
// decoder is quadratic in the keys of a map, and reads scalars as YAML 1.2.
func parseYAML(f fragment) (*yaml.Node, *Problem) {
	// kubectl ends the last line too, which shows in a block scalar there.
	if !strings.HasSuffix(f.text, "\n") {
		f.text += "\n"
	}
	decoder := yaml.NewDecoder(strings.NewReader(f.text))
	var doc, extra yaml.Node
	if err := decoder.Decode(&doc); err != nil {
		return nil, explainSyntax(f, err)
	}
	// The parser stops at the end of the first value, whatever follows it.
	if err := decoder.Decode(&extra); !errors.Is(err, io.EOF) {
		return nil, explainSyntax(f, err)
	}
	keepBareTags(doc.Content[0], f.text)
	return doc.Content[0], nil
}

// itemsNode returns the list under a root's "items", or the root if it is a list.
func itemsNode(root *yaml.Node) *yaml.Node {
	list := root
	if root.Kind == yaml.MappingNode {
		for i := 0; i < len(root.Content); i += 2 {
			if root.Content[i].Value == "items" {
				list = root.Content[i+1]
			}
		}
	}
	if list.Kind != yaml.SequenceNode || list.Anchor != "" {
		return nil
	}
	return list
}

// yamlReader builds values and their positions from a syntax tree.
type yamlReader struct {
	*builder
	start Place
}

// fromYAML converts one object, having measured it first.
func (p *parser) fromYAML(root *yaml.Node, start Place, anchored extents) Parsed {
	at := start.offset(root.Line, root.Column)
	if err := anchored.admit(root, p.budget); err != nil {
		return failed(at, err)
	}
	r := yamlReader{builder: p.newBuilder(), start: start}
	value := r.value(root, rootPath, 1)
	return r.finish(value, at)
}

func (r *yamlReader) place(n *yaml.Node) Place { return r.start.offset(n.Line, n.Column) }

func target(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// value builds what an alias refers to anew, so that its fields have positions too.
func (r *yamlReader) value(n *yaml.Node, path pathHash, depth int) any {
	switch n = target(n); {
	case r.failure != nil:
		return nil
	case n.Kind == yaml.ScalarNode:
		return r.scalar(n, r.place(n))
	case depth > maxDepth:
		r.fail(r.place(n), errDepth)
		return nil
	case n.Kind == yaml.MappingNode:
		first := len(r.open)
		r.entries(n, path, depth, false)
		return r.closeMap(first, depth)
	}
	first := len(r.open)
	for i, item := range n.Content {
		value := r.value(item, r.mark(path.index(i), r.place(item)), depth+1)
		r.open = append(r.open, member{value: value})
	}
	return r.closeList(first, depth)
}

func (r *yamlReader) scalar(n *yaml.Node, at Place) any {
	value, err := scalarValue(n)
	if r.verbatim && (value != nil || err != nil) {
		return n.Value
	}
	if err != nil {
		r.fail(at, err)
	}
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 && hasHelmAction(n.Value) {
		r.remarks = append(r.remarks, Problem{at, ErrHelmAction})
	}
	if value == (asWritten{}) {
		return r.shared.text(n.Value)
	}
	return value
}

// entries adds a mapping's entries to the open map. As in kubectl, a merge
// overrides the keys before it, and is overridden by those after it.
func (r *yamlReader) entries(n *yaml.Node, path pathHash, depth int, merged bool) {
	for i := 0; i < len(n.Content) && r.failure == nil; i += 2 {
		keyNode, valueNode := n.Content[i], n.Content[i+1]
		if keyNode.Tag == "!!merge" && keyNode.Value == "<<" {
			r.merge(valueNode, path, depth)
			continue
		}
		at := r.place(keyNode)
		key, err := scalarKey(target(keyNode))
		if err != nil {
			if isAction(n, keyNode) {
				err = ErrTemplate
			}
			r.fail(at, err)
			break
		}
		value := r.value(valueNode, r.mark(path.key(key), at), depth+1)
		r.open = append(r.open, member{key: key, value: value, at: at, merged: merged})
	}
}

func (r *yamlReader) merge(n *yaml.Node, path pathHash, depth int) {
	sources := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		sources = n.Content
	}
	for i := len(sources) - 1; i >= 0; i-- { // the first of a list wins
		source := target(sources[i])
		if source.Kind != yaml.MappingNode {
			r.fail(r.place(sources[i]), errMerge)
			return
		}
		r.entries(source, path, depth, true)
	}
}
