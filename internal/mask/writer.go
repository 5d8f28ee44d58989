package mask

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// writer hides the secrets in one side's value. It returns what it is given
// wherever there are none.
type writer struct {
	finder
	masks  rules.State
	hidden map[string]bool
	// nesting counts the documents that the writer is in.
	nesting int
	// mark stands for a secret that is not among other. It is "" for a lone side.
	mark  string
	other map[string]bool
}

func (w *writer) standIn(secret string) string {
	if w.hidden == nil {
		w.hidden = map[string]bool{}
	}
	if w.hidden[secret] = true; w.mark != "" && !w.other[secret] {
		return w.mark
	}
	return tree.Masked
}

func (w *writer) value(v any) any {
	switch v := v.(type) {
	case tree.Map:
		return w.object(v)
	case []any:
		return tree.MapItems(v, func(_ int, item any) any { return w.value(item) })
	}
	if text := scalarText(v); !tree.IsStandIn(v) {
		if shown := w.text(text); shown != text {
			return shown
		}
	}
	return v
}

func (w *writer) object(m tree.Map) tree.Map {
	edit := tree.Edit{Map: m}
	var secretKeys []string
	for key, child := range m {
		if shown := w.value(child); !tree.Same(shown, child) {
			edit.Set(key, shown)
		}
		if w.key(key) != key {
			secretKeys = append(secretKeys, key)
		}
	}
	slices.Sort(secretKeys)
	repeats := map[string]int{}
	for _, key := range secretKeys {
		shown, child := w.key(key), edit.Map[key]
		w.standIn(key)
		if repeats[shown]++; repeats[shown] > 1 {
			shown = fmt.Sprintf("%s (%d)", shown, repeats[shown])
		}
		edit.Delete(key)
		edit.Set(shown, child)
	}
	return edit.Map
}

func (w *writer) text(text string) string {
	var out strings.Builder
	end := 0
	for doc := range documents(text, w.masks, w.nesting) {
		if shown, changed := w.document(doc, text[doc.from:doc.to]); changed {
			out.WriteString(w.plain(text[end:doc.from]))
			out.WriteString(shown)
			end = doc.to
		}
	}
	return out.String() + w.plain(text[end:])
}

// plain hides the secret values in a text, and any base64 that has a secret in it.
func (w *writer) plain(text string) string {
	found := w.find(text)
	for at, decoded := range encodedParts(text) {
		if trial := (writer{finder: w.finder, masks: w.masks, nesting: w.nesting}); trial.text(decoded) != decoded {
			found = append(found, at)
		}
	}
	return replace(text, found, w.standIn)
}

// document writes a document anew if it has secrets.
func (w *writer) document(doc embedded, text string) (shown string, changed bool) {
	lineEnd := text[len(strings.TrimSuffix(text, "\n")):]
	if doc.value == nil {
		return w.standIn(text) + lineEnd, true
	}
	w.nesting++
	masked := w.value(compare.Rewrite(doc.value, w.masks, func(_ string, v any, secret bool) any {
		if !secret || v == nil || tree.IsContainer(v) || tree.IsStandIn(v) {
			return v
		}
		return w.standIn(scalarText(v))
	}))
	w.nesting--
	shown = strings.TrimSuffix(doc.encode(masked), "\n") + lineEnd
	if !tree.Same(masked, doc.value) {
		return shown, true
	}
	if mentionsSecret(text) && !mentionsSecret(shown) {
		w.standIn(text) // the Secret is in a comment, which the parser dropped
		return shown, true
	}
	return "", false
}

// suggestsSecret reports whether a value has a sign of a Secret.
func suggestsSecret(v any) bool {
	budget := maxProbed
	return probe(v, &budget)
}

// A value built by hand may hold itself. Past this many values, a probe gives way
// to the full search, which has limits.
const maxProbed = 10_000

func probe(v any, budget *int) bool {
	if *budget--; *budget < 0 {
		return true
	}
	switch v := v.(type) {
	case tree.Map:
		for key, child := range v {
			if probe(child, budget) || key == "kind" && object.IsSecret(v) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return probe(item, budget) })
	case string:
		if len(v) < minEncoded {
			return strings.HasPrefix(v, tree.Masked)
		}
		for _, decoded := range encodedParts(v) {
			if mentionsSecret(decoded) {
				return true
			}
		}
		return mentionsSecret(v)
	}
	return false
}
