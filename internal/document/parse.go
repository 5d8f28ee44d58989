package document

import (
	"errors"

	yaml "go.yaml.in/yaml/v3"

	"github.com/livediff/livediff/internal/tree"
)

// ErrListCut reports a dump whose end is missing.
var ErrListCut = errors.New(`the List is cut short: its items are not followed by "kind: List"; take the dump again`)

// parser parses the documents of one stream.
type parser struct {
	budget *aliasBudget
	shared *sharedValues
	// verbatim keeps each scalar but null as the text that it is written as.
	verbatim bool
}

// document parses a document, item by item if it is a List.
func (p *parser) document(src source) Parsed {
	doc := src.fragment
	if list, ok := cutItems(src); ok {
		if cut, ok := p.list(doc, list); ok {
			return cut
		}
	}
	var whole Parsed
	if len(doc.text) > maxObjectBytes {
		whole.Failure = explainOversize(doc)
	} else {
		whole = p.whole(doc)
	}
	// Whatever the parser makes of the last line, the cause is the missing end.
	if whole.Failure != nil && !startsFlow(doc.text) && outlineOf(doc).isCutList() {
		whole.Failure = &Problem{doc.at, ErrListCut}
	}
	return whole
}

// list parses a document that was cut, unless it turns out not to be a List.
func (p *parser) list(doc fragment, list cutList) (Parsed, bool) {
	envelope := p.piece(list.envelope, false)
	if envelope.Failure != nil || !isEmptiedList(envelope.Value) {
		return Parsed{}, false
	}
	if envelope.Origin.Descend("/items").At.Line != list.keyLine {
		return Parsed{}, false // what was cut lay within a string
	}
	small := len(doc.text) <= maxObjectBytes
	if small && len(envelope.Remarks) > 0 {
		return Parsed{}, false // their lines are right only in the whole
	}
	budget := *p.budget
	items := parseAll(p, list.items, func(p *parser, item fragment) Parsed { return p.piece(item, list.dashed) })
	var broken, linked, oversize bool
	for _, item := range items {
		if f := item.Failure; f != nil {
			broken = true
			linked = linked || errors.Is(f.Err, errUnknownAnchor)
			oversize = oversize || errors.Is(f.Err, errObjectSize)
		}
	}
	// Items may share anchors, or a cut may have fallen within a quoted string.
	if broken && (small || linked && !oversize) {
		*p.budget = budget
		if whole := p.whole(doc); whole.Failure == nil {
			return whole, true
		}
	}
	envelope.Items = items
	return envelope, true
}

// IsList tells a List from a custom resource that has items, and so has a name.
func IsList(obj tree.Map) bool {
	kind, metadata := tree.GetString(obj, "kind"), tree.GetMap(obj, "metadata")
	_, hasItems := obj["items"]
	_, named := metadata["name"]
	_, generated := metadata["generateName"]
	return hasItems && (kind == "List" || kind != "" && !named && !generated)
}

func isEmptiedList(value any) bool {
	if array, ok := value.([]any); ok {
		return len(array) == 0
	}
	obj, _ := value.(map[string]any)
	items, _ := obj["items"].([]any)
	return IsList(obj) && len(items) == 0
}

// piece parses a part of a cut List as one object.
func (p *parser) piece(f fragment, dashed bool) Parsed {
	if len(f.text) > maxObjectBytes {
		return failed(f.at, errObjectSize)
	}
	t, root := p.syntax(f)
	if root == nil {
		return t
	}
	if dashed {
		if root.Kind != yaml.SequenceNode || len(root.Content) != 1 {
			return failed(f.at, errSyntax)
		}
		root = root.Content[0]
	}
	return p.fromYAML(root, f.at, extents{})
}

// whole parses a document in one go. The limits still apply to each item of a List.
func (p *parser) whole(doc fragment) Parsed {
	t, root := p.syntax(doc)
	if root == nil {
		return t
	}
	anchored := extents{}
	if list := itemsNode(root); list != nil {
		nodes := list.Content
		list.Content = nil
		if envelope := p.fromYAML(root, doc.at, extents{}); isEmptiedList(envelope.Value) {
			envelope.Items = make([]Parsed, len(nodes))
			for i, node := range nodes {
				envelope.Items[i] = p.fromYAML(node, doc.at, anchored)
			}
			return envelope
		}
		list.Content = nodes
	}
	return p.fromYAML(root, doc.at, anchored)
}

// syntax returns the root node of YAML text, or else the result: that of JSON, or a failure.
func (p *parser) syntax(f fragment) (Parsed, *yaml.Node) {
	if failure := checkText(f); failure != nil {
		return Parsed{Failure: failure}, nil
	}
	var asJSON Parsed
	if startsFlow(f.text) {
		if asJSON = p.fromJSON(f); asJSON.Failure == nil || !errors.Is(asJSON.Failure.Err, errJSON) {
			return asJSON, nil
		}
	}
	root, failure := parseYAML(f)
	switch {
	case failure == nil:
		return Parsed{}, root
	case asJSON.Failure != nil && meantAsJSON(f.text) && errors.Is(failure.Err, errSyntax):
		failure = asJSON.Failure
	}
	return Parsed{Failure: orTemplate(f, failure)}, nil
}
