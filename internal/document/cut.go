package document

import (
	"strings"
)

// cutList is a document whose items were cut out to be parsed one by one.
// A parser's tree is many times the size of its text, so parsing a cluster's
// dump whole would take gigabytes, and one bad item would spoil the rest.
type cutList struct {
	envelope fragment // the document with no items
	keyLine  int32    // of the "items" that was cut
	items    []fragment
	dashed   bool // each item begins with its "- "
}

// cutItems finds the top-level "items" of a document by its layout alone.
func cutItems(doc source) (cutList, bool) {
	switch {
	case startsFlow(doc.text):
		return newCutList(doc.fragment, doc.flow.itemsKey, doc.flow.items, false)
	case strings.Contains(doc.text, "items"):
		return cutBlockItems(doc.fragment)
	}
	return cutList{}, false
}

// tooFine reports whether items this small cannot be objects. Cutting out
// millions of them would take far more memory than their text.
func tooFine(bounds []int) bool {
	const minItemBytes, trial = 16, 1000
	return len(bounds) > trial && bounds[len(bounds)-1]-bounds[0] < minItemBytes*len(bounds)
}

func isItemsKey(text string) bool {
	key := strings.TrimSpace(text)
	return key == "items" || key == `"items"` || key == "'items'"
}

// newCutList cuts doc at bounds: the start of each item, then the end of the
// last. The offset key is on the line of their key.
func newCutList(doc fragment, key int, bounds []int, dashed bool) (cutList, bool) {
	if len(bounds) < 2 {
		return cutList{}, false
	}
	first, last := bounds[0], bounds[len(bounds)-1]
	list := cutList{envelope: fragment{doc.text[:first] + doc.text[last:], doc.at}, keyLine: doc.from(key).at.Line, dashed: dashed}
	rest := doc.from(first)
	for i, end := range bounds[1:] {
		size := end - bounds[i]
		item := rest.upTo(size)
		rest = rest.from(size)
		if !dashed {
			item.text = strings.TrimSuffix(item.text, ",")
			if item = skipPreamble(item); len(item.text) == 0 && end == last {
				break // YAML allows a comma after the last item
			}
		}
		list.items = append(list.items, item)
	}
	return list, true
}

func cutBlockItems(doc fragment) (cutList, bool) {
	var (
		bounds                []int
		keyAt                 int
		inItems               bool
		keyIndent, itemIndent = indentOf(doc.text), 0
	)
	for offset, line := range lines(doc.text) {
		indent := indentOf(line)
		switch {
		case tooFine(bounds):
			return cutList{}, false
		case !inItems:
			if indent == keyIndent {
				key, value, found := strings.Cut(line, ":")
				keyAt, inItems = offset, found && isItemsKey(key) && isBlank(value)
			}
		case len(bounds) > 0 && indent > itemIndent, isBlank(line):
		case startsItem(line[indent:]) && indent >= keyIndent && (len(bounds) == 0 || indent == itemIndent):
			bounds, itemIndent = append(bounds, offset), indent
		case indent == keyIndent:
			return newCutList(doc, keyAt, append(bounds, offset), true)
		default:
			return cutList{}, false
		}
	}
	return newCutList(doc, keyAt, append(bounds, len(doc.text)), true)
}

func startsItem(text string) bool {
	return text == "-" || strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "-\n")
}
