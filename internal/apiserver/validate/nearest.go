package validate

import "strings"

// Nearest returns the candidate that word is most likely a slip for, or "".
// Case does not count, and the first of equally near candidates wins.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(word)
	nearest, limit := "", min(len(word)/3, 3)
	for _, candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) > limit {
			continue
		}
		if d := editDistance(word, strings.ToLower(candidate)); d <= limit {
			nearest, limit = candidate, d-1
		}
	}
	return nearest
}

// editDistance counts the bytes added, dropped, changed or swapped with a neighbour.
func editDistance(a, b string) int {
	twoBack, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		twoBack, previous, row = previous, row, twoBack
		row[0] = i + 1
		for j := range len(b) {
			changed := previous[j]
			if a[i] != b[j] {
				changed++
			}
			row[j+1] = min(changed, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], twoBack[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
