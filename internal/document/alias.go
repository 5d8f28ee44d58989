package document

import (
	"errors"
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

var errAliasCycle = errors.New("an alias refers to a value that contains it")

// extent is the size of a value with its aliases expanded.
// levels adds up how deep each of its lines lies; a value has at least one.
type extent struct{ bytes, values, lines, levels int64 }

// printed counts the indentation too, which is most of a deep value's text.
func (e extent) printed() int64 { return e.bytes + 2*e.levels }

// nested returns the extent one level further down.
func (e extent) nested() extent { return e.plus(extent{levels: e.lines}) }

// plus stops growing far past the limits, since aliases can double a size on every line.
func (e extent) plus(other extent) extent {
	const most = 1 << 40
	return extent{min(e.bytes+other.bytes, most), min(e.values+other.values, most), min(e.lines+other.lines, most), min(e.levels+other.levels, most)}
}

// extents holds the extent of each anchored node of a document, so that
// measuring takes time in proportion to the text and not to its expansion.
// The zero extent marks a node that is being measured.
type extents map[*yaml.Node]extent

// admit checks an object against the limits before anything is expanded.
func (anchored extents) admit(root *yaml.Node, budget *aliasBudget) error {
	total, added, err := anchored.measure(root)
	switch {
	case err != nil:
		return err
	case total.bytes > maxObjectBytes && added.values > 0:
		return errAliasSize
	case total.bytes > maxObjectBytes:
		return errObjectSize
	}
	return budget.spend(added)
}

// measure returns the extent of n, and the part of it that aliases add.
func (anchored extents) measure(n *yaml.Node) (total, added extent, err error) {
	if n.Kind == yaml.AliasNode {
		known, seen := anchored[n.Alias]
		if !seen {
			known, _, err = anchored.measure(n.Alias)
		} else if known.values == 0 {
			err = errAliasCycle
		}
		return known, known, err
	}
	if n.Anchor != "" {
		anchored[n] = extent{}
	}
	total = extent{bytes: int64(len(n.Value)) + 1, values: 1, lines: 1 + int64(strings.Count(n.Value, "\n"))}
	for _, child := range n.Content {
		childTotal, childAdded, err := anchored.measure(child)
		if err != nil {
			return total, added, err
		}
		total, added = total.plus(childTotal.nested()), added.plus(childAdded.nested())
	}
	if n.Anchor != "" {
		anchored[n] = total
	}
	return total, added, nil
}
