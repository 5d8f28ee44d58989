package document

import (
	"iter"
	"strings"

	"github.com/livediff/livediff/internal/parallel"
)

// parseAll parses fragments on all cores, with the results that parsing them in order gives.
func (p *parser) parseAll(fragments []fragment, parse func(*parser, fragment) Parsed) []Parsed {
	results := make([]Parsed, len(fragments))
	parallel.Each(len(fragments), func(i int) {
		if isIndependent(fragments[i]) {
			results[i] = parse(&parser{budget: &aliasBudget{}, shared: p.shared}, fragments[i])
		}
	})
	for i, f := range fragments {
		if !isIndependent(f) {
			results[i] = parse(p, f)
		}
	}
	return results
}

// batches yields fragments a few at a time, in a slice that it reuses.
func batches(fragments iter.Seq[fragment], size int) iter.Seq[[]fragment] {
	return func(yield func([]fragment) bool) {
		var batch []fragment
		for f := range fragments {
			if batch = append(batch, f); len(batch) == size {
				if !yield(batch) {
					return
				}
				batch = batch[:0]
			}
		}
		yield(batch)
	}
}

// isIndependent is false of a fragment that may draw on its stream's budget for
// aliases, or is so large that several at once would multiply the peak of memory.
func isIndependent(f fragment) bool {
	return len(f.text) <= 256<<10 && (strings.IndexByte(f.text, '&') < 0 || strings.IndexByte(f.text, '*') < 0)
}
