package resemble

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// A trait that more than maxHolders old objects share suggests no candidates. With
	// maxSuggested, this bounds the work for each new object.
	maxHolders   = 16
	maxSuggested = 4
	// maxGenerations bounds the candidates that differ only by hash suffix.
	maxGenerations = 64
)

// The least similarity of content and of names that makes a pair.
const (
	closeContent   = 0.8
	similarContent = 0.6
	similarName    = 0.5
)

// Match is a pair, as indexes.
type Match struct {
	Old, Next int
	score     float64
}

// Pair returns the best pairs first. No object is in two.
func Pair(old, next []Object) []Match {
	holders, generations := map[hash][]int{}, map[string][]int{}
	for i, o := range old {
		if len(generations[o.stem]) < maxGenerations {
			generations[o.stem] = append(generations[o.stem], i)
		}
		for _, trait := range slices.Concat(o.words, o.content) {
			if len(holders[trait]) <= maxHolders {
				holders[trait] = append(holders[trait], i)
			}
		}
	}
	var matches []Match
	for j := range next {
		for _, i := range slices.Concat(generations[next[j].stem], suggest(&next[j], holders)) {
			if score, ok := judge(&old[i], &next[j]); ok {
				matches = append(matches, Match{i, j, score})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.score, a.score) })
	oldTaken, nextTaken := make([]bool, len(old)), make([]bool, len(next))
	var best []Match
	for _, m := range matches {
		if !oldTaken[m.Old] && !nextTaken[m.Next] {
			oldTaken[m.Old], nextTaken[m.Next], best = true, true, append(best, m)
		}
	}
	return best
}

// suggest returns the old objects that share the most rare traits with o.
func suggest(o *Object, holders map[hash][]int) []int {
	votes := map[int]int{}
	for _, trait := range slices.Concat(o.words, o.content) {
		if some := holders[trait]; len(some) <= maxHolders {
			for _, i := range some {
				votes[i]++
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b int) int { return cmp.Or(votes[b]-votes[a], a-b) })
	return ranked[:min(len(ranked), maxSuggested)]
}

// judge says whether two objects are a pair, and how good a one.
func judge(a, b *Object) (score float64, ok bool) {
	// Shared defaults are no evidence for a rename, and a label that repeats the name is none against.
	shared := common(a.content, b.content, func(trait hash) bool { return !a.defaults.has(trait) && !b.defaults.has(trait) })
	differing := len(a.content) + len(b.content) - 2*common(a.content, b.content, nil)
	differing = max(0, differing-2*common(a.ownName, b.ownName, nil))
	content := 1.0
	if differing > 0 {
		content = float64(shared) / (float64(shared) + float64(differing)/2)
	}
	name := float64(2*common(a.words, b.words, nil)) / float64(max(1, len(a.words)+len(b.words)))
	if score = content + name/2; a.stem == b.stem {
		return score + 2, true
	}
	return score, (content >= closeContent && shared > 1) || (content >= similarContent && name >= similarName)
}
