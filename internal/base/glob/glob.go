// Package glob matches text against patterns in which * is any run of
// characters and ? is any one. Nothing else has a meaning.
package glob

import (
	"path"
	"slices"
	"strings"
)

// path.Match stops at a slash, so a byte that no UTF-8 text has stands in for it.
var (
	asPathPattern = strings.NewReplacer("/", "\xff", `[`, `\[`, `\`, `\\`)
	asPathName    = strings.NewReplacer("/", "\xff")
)

// IsLiteral reports whether a pattern matches only itself.
func IsLiteral(pattern string) bool {
	return strings.IndexByte(pattern, '*') < 0 && strings.IndexByte(pattern, '?') < 0
}

// Match reports whether all of text fits the pattern.
func Match(pattern, text string) bool {
	if IsLiteral(pattern) {
		return pattern == text
	}
	// The usual pattern is *.example.com.
	if suffix, ok := strings.CutPrefix(pattern, "*"); ok && IsLiteral(suffix) {
		return strings.HasSuffix(text, suffix)
	}
	// An escaped pattern is never malformed.
	matched, _ := path.Match(asPathPattern.Replace(pattern), asPathName.Replace(text))
	return matched
}

// Any reports whether text fits one of the patterns.
func Any(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, text) })
}

// AnyFold is Any without regard to case.
func AnyFold(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if IsLiteral(pattern) {
			return strings.EqualFold(pattern, text)
		}
		return Match(strings.ToLower(pattern), strings.ToLower(text))
	})
}
