package mask

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask/credential"
	"github.com/livediff/livediff/internal/tree"
)

// writer hides the secrets in one side's value. It returns what it is given
// wherever there are none.
type writer struct {
	finder
	masks  rules.State
	hidden map[string]bool
	// known holds the credentials of the whole object, where a value alone cannot tell.
	known map[namedValue]bool
	// nesting counts the documents that the writer is in.
	nesting int
	// mark stands for a secret that is not among other. It is "" for a lone side.
	mark  string
	other map[string]bool
}

func (w *writer) placeholder(secret string) string {
	if w.hidden == nil {
		w.hidden = map[string]bool{}
	}
	if w.hidden[secret] = true; w.mark != "" && !w.other[secret] {
		return w.mark
	}
	return tree.Masked
}

// named hides the values that their field makes credentials.
func (w *writer) named(at field, v any) any {
	return at.rewrite(v, func(at field, v any) any {
		if at.holdsCredential(v) || w.known != nil && w.known[namedValue{at.key, scalarText(v)}] {
			return w.placeholder(scalarText(v))
		}
		return v
	})
}

func (w *writer) value(v any) any {
	switch v := v.(type) {
	case tree.Map:
		return w.object(v)
	case []any:
		return tree.MapItems(v, func(_ int, item any) any { return w.value(item) })
	}
	if text := scalarText(v); !tree.IsPlaceholder(v) {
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
		w.placeholder(key)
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

// plain hides the secret values and credentials in a text, and any base64 that has a secret in it.
func (w *writer) plain(text string) string {
	found := w.find(text)
	for _, at := range credential.Find(text) {
		found = append(found, span{at.From, at.To})
	}
	for at, decoded := range encodedParts(text) {
		if trial := (writer{finder: w.finder, masks: w.masks, nesting: w.nesting}); trial.text(decoded) != decoded {
			found = append(found, at)
		}
	}
	return replace(text, found, w.placeholder)
}

// document writes a document anew if it has secrets.
func (w *writer) document(doc embedded, text string) (shown string, changed bool) {
	lineEnd := text[len(strings.TrimSuffix(text, "\n")):]
	if doc.value == nil {
		return w.placeholder(text) + lineEnd, true
	}
	w.nesting++
	masked := w.value(w.named(field{}, compare.Rewrite(doc.value, w.masks, func(_ string, v any, secret bool) any {
		if !secret || v == nil || tree.IsContainer(v) || tree.IsPlaceholder(v) {
			return v
		}
		return w.placeholder(scalarText(v))
	})))
	w.nesting--
	shown = strings.TrimSuffix(doc.encode(masked), "\n") + lineEnd
	if !tree.Same(masked, doc.value) {
		return shown, true
	}
	if mentionsSecret(text) && !mentionsSecret(shown) {
		w.placeholder(text) // the Secret is in a comment, which the parser dropped
		return shown, true
	}
	return "", false
}
