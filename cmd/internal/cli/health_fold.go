package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/livediff/livediff/health"
)

// maxUnfoldedLines leaves room on a 24-line terminal for the last line and a prompt.
const maxUnfoldedLines = 20

// foldHealthy takes out each line that is Healthy with all under it, so that what is wrong
// stays on the screen, and counts those by kind.
func foldHealthy(lines []healthLine) (kept []healthLine, summary string) {
	keep := make([]bool, len(lines))
	keptDepth := 0 // of the nearest kept line below, whose parents must stay
	for i, l := range slices.Backward(lines) {
		if keep[i] = !l.isQuiet() || l.depth < keptDepth; keep[i] {
			keptDepth = l.depth
		}
	}
	byKind := map[string]int{}
	foldedDepth := len(lines) // lines deeper than this stand under one that is counted
	for i, l := range lines {
		switch {
		case keep[i]:
			kept, foldedDepth = append(kept, l), len(lines)
		case l.depth <= foldedDepth:
			byKind[l.branch.Kind] += l.branch.Count
			foldedDepth = l.depth
		}
	}
	if len(byKind) == 0 {
		return lines, ""
	}
	kinds := slices.SortedFunc(maps.Keys(byKind), func(a, b string) int { return cmp.Or(cmp.Compare(byKind[b], byKind[a]), cmp.Compare(a, b)) })
	const maxKinds = 6
	var parts []string
	for _, kind := range kinds[:min(len(kinds), maxKinds)] {
		parts = append(parts, fmt.Sprintf("%s (%d)", kind, byKind[kind]))
	}
	if len(kinds) > maxKinds {
		parts = append(parts, "other kinds")
	}
	return kept, strings.Join(parts, ", ") + "; --all lists them"
}

// isQuiet is false for a Pod that is Healthy between crashes.
func (l healthLine) isQuiet() bool {
	return (l.status == health.Healthy || l.status == health.None) && !l.branch.IsCause && l.branch.Reason != "Restarted"
}
