package document

import (
	"errors"

	yaml "go.yaml.in/yaml/v3"
)

var errAliasCycle = errors.New("an alias refers to a value that contains it")

// extent is the size of a value with its aliases expanded.
type extent struct{ bytes, values int64 }

// plus stops growing past the limit, since aliases can double a size on every line.
func (e extent) plus(other extent) extent {
	return extent{min(e.bytes+other.bytes, maxObjectBytes+1), min(e.values+other.values, maxObjectBytes+1)}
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
	total = extent{bytes: int64(len(n.Value)) + 1, values: 1}
	for _, child := range n.Content {
		childTotal, childAdded, err := anchored.measure(child)
		if err != nil {
			return total, added, err
		}
		total, added = total.plus(childTotal), added.plus(childAdded)
	}
	if n.Anchor != "" {
		anchored[n] = total
	}
	return total, added, nil
}
