package validate

import "strings"

// Nearest returns the candidate that word is most likely a mistake for, or "".
// Case does not count, and the first of equally near candidates wins.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(word)
	nearest, limit := "", min(len(word)/3, 3)
	for _, candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) > limit {
			continue
		}
		for lower := strings.ToLower(candidate); IsWithin(word, lower, limit); limit-- {
			nearest = candidate
		}
	}
	return nearest
}

// IsWithin reports whether at most so many edits turn a into b. An edit adds, drops or
// changes a byte, or swaps it with a neighbour. For few edits, the time is linear.
func IsWithin(a, b string, edits int) bool {
	if max(len(a)-len(b), len(b)-len(a)) > edits {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return true
	}
	edits--
	return IsWithin(a[1:], b[1:], edits) || IsWithin(a[1:], b, edits) || IsWithin(a, b[1:], edits) ||
		(len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && IsWithin(a[2:], b[2:], edits))
}
