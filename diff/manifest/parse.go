package manifest

import (
	"errors"
	"iter"
	"slices"

	yaml "go.yaml.in/yaml/v3"
)

// problem is an error or a remark at a place in the stream being read.
type problem struct {
	at  place
	err error
}

// parsed is a document or List item, or the reason why there is none.
type parsed struct {
	value   any
	origin  origin
	remarks []problem
	failure *problem
}

func failed(at place, err error) parsed { return parsed{failure: &problem{at, err}} }

// document is a parsed value, with its items apart if it is a List.
type document struct {
	parsed
	items []parsed
}

var (
	errAppended    = errors.New(`a second object starts here with no "---" line before it: put one between appended files`)
	errRepeatedKey = errors.New("a key is repeated here; its last value counts, as it does for kubectl")
)

// builder gathers the positions and remarks of a document while its values are made.
type builder struct {
	marks   []mark
	remarks []problem
	failure *problem
	// restart is where a top-level key first came again.
	restart place
}

func (b *builder) fail(at place, err error) {
	if b.failure == nil {
		b.failure = &problem{at, err}
	}
}

// repeated handles the second use of a key in a map. A repeat of the keys that
// say what a document is would make one object vanish behind the next.
func (b *builder) repeated(at place, parent pathHash, key string) {
	if parent == rootPath && b.restart.line == 0 {
		b.restart = at
	}
	if parent != rootPath || key != "kind" && key != "items" {
		b.remarks = append(b.remarks, problem{at, errRepeatedKey})
		return
	}
	b.fail(b.restart, errAppended)
}

func (b *builder) finish(value any, at place) parsed {
	if b.failure != nil {
		return parsed{failure: b.failure}
	}
	return parsed{value: value, remarks: b.remarks, origin: origin{at: at, path: rootPath, marks: &marks{all: slices.Clone(b.marks)}}}
}

// parser parses the documents of one stream.
type parser struct {
	budget  *aliasBudget
	scratch []mark
}

func (p *parser) newBuilder() builder { return builder{marks: p.scratch[:0]} }

// documents yields each document of a stream in order.
func (p *parser) documents(text []byte) iter.Seq[document] {
	return func(yield func(document) bool) {
		for batch := range batches(splitDocuments(text), 512) {
			for _, doc := range parseAll(p, batch, (*parser).document) {
				if !yield(doc) {
					return
				}
			}
		}
	}
}

func (p *parser) document(doc fragment) document {
	if list, ok := cutItems(doc); ok {
		if cut, ok := p.list(doc, list); ok {
			return cut
		}
	}
	var whole document
	if len(doc.text) > maxObjectBytes {
		whole.failure = explainOversize(doc)
	} else {
		whole = p.whole(doc)
	}
	// Whatever the parser makes of the last line, the cause is the missing end.
	if whole.failure != nil && !startsFlow(doc.text) && outlineOf(doc).isCutList() {
		whole.failure = &problem{doc.at, errListCut}
	}
	return whole
}

// list parses a document that was cut, unless it turns out not to be a List.
func (p *parser) list(doc fragment, list cutList) (document, bool) {
	envelope := p.piece(list.envelope, false)
	if envelope.failure != nil || !isEmptiedList(envelope.value) {
		return document{}, false
	}
	if envelope.origin.locate("/items").line != list.keyLine {
		return document{}, false // what was cut lay within a string
	}
	small := len(doc.text) <= maxObjectBytes
	if small && len(envelope.remarks) > 0 {
		return document{}, false // their lines are right only in the whole
	}
	budget := *p.budget
	items := parseAll(p, list.items, func(p *parser, item fragment) parsed { return p.piece(item, list.dashed) })
	var broken, linked, oversize bool
	for _, item := range items {
		if f := item.failure; f != nil {
			broken = true
			linked = linked || errors.Is(f.err, errUnknownAnchor)
			oversize = oversize || errors.Is(f.err, errObjectSize)
		}
	}
	// Items may share anchors, or a cut may have fallen within a quoted string.
	if broken && (small || linked && !oversize) {
		*p.budget = budget
		if whole := p.whole(doc); whole.failure == nil {
			return whole, true
		}
	}
	return document{envelope, items}, true
}

func isEmptiedList(value any) bool {
	if array, ok := value.([]any); ok {
		return len(array) == 0
	}
	obj, _ := value.(map[string]any)
	items, _ := obj["items"].([]any)
	return isList(obj) && len(items) == 0
}

// piece parses a part of a cut List as one object.
func (p *parser) piece(f fragment, dashed bool) parsed {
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
func (p *parser) whole(doc fragment) document {
	t, root := p.syntax(doc)
	if root == nil {
		return document{parsed: t}
	}
	anchored := extents{}
	if list := itemsNode(root); list != nil {
		nodes := list.Content
		list.Content = nil
		if envelope := p.fromYAML(root, doc.at, extents{}); isEmptiedList(envelope.value) {
			items := make([]parsed, len(nodes))
			for i, node := range nodes {
				items[i] = p.fromYAML(node, doc.at, anchored)
			}
			return document{envelope, items}
		}
		list.Content = nodes
	}
	return document{parsed: p.fromYAML(root, doc.at, anchored)}
}

// syntax returns the root node of YAML text, or else the result: that of JSON, or a failure.
func (p *parser) syntax(f fragment) (parsed, *yaml.Node) {
	if failure := checkUTF8(f); failure != nil {
		return parsed{failure: failure}, nil
	}
	var asJSON parsed
	if startsFlow(f.text) {
		if asJSON = p.fromJSON(f); asJSON.failure == nil || !errors.Is(asJSON.failure.err, errJSON) {
			return asJSON, nil
		}
	}
	root, failure := parseYAML(f)
	switch {
	case failure == nil:
		return parsed{}, root
	case asJSON.failure != nil && meantAsJSON(f.text) && errors.Is(failure.err, errSyntax):
		failure = asJSON.failure
	}
	return parsed{failure: orTemplate(f, failure)}, nil
}
