package document

import (
	"iter"
	"strings"

	"github.com/livediff/livediff/internal/base/parallel"
)

// parseAll parses fragments on all cores, with the results that parsing them in order gives.
func parseAll[F interface{ isIndependent() bool }](p *parser, fragments []F, parse func(*parser, F) Parsed) []Parsed {
	results, isDone := make([]Parsed, len(fragments)), make([]bool, len(fragments))
	parallel.Each(len(fragments), func(i int) {
		if isDone[i] = fragments[i].isIndependent(); isDone[i] {
			results[i] = parse(&parser{budget: &aliasBudget{}, shared: p.shared}, fragments[i])
		}
	})
	for i, f := range fragments {
		if !isDone[i] {
			results[i] = parse(p, f)
		}
	}
	return results
}

// batches yields documents a few at a time, in a slice that it reuses.
func batches(documents iter.Seq[source], size int) iter.Seq[[]source] {
	return func(yield func([]source) bool) {
		var batch []source
		for doc := range documents {
			if batch = append(batch, doc); len(batch) == size {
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
func (f fragment) isIndependent() bool {
	return len(f.text) <= 256<<10 && (strings.IndexByte(f.text, '&') < 0 || strings.IndexByte(f.text, '*') < 0)
}
