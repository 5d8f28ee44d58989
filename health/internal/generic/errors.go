package generic

import (
	"cmp"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// errors reads the fields that hold an error's text or code.
func (r *reading) errors(holder *fields.Map, keys []key) {
	for _, k := range keys {
		if n, _ := fields.Int(holder.Get(k.name)); r.depth == 0 && !r.summarized && r.weight != underWay && words.IsFailureCode(k.name, n) {
			r.note(failing, verdict.Degraded.With("Error", cmp.Or(holder.Remark(), k.name+" is "+verdict.Itoa(n))))
		}
		if !words.NamesError(k.words) {
			continue
		}
		switch text := errorText(holder.Get(k.name)); {
		case text == "":
		case r.wordless && r.weight == failing:
			r.result.Message, r.wordless = text, false
		case k.first() == "last":
			// lastError in a healthy status is left from an earlier attempt.
			if r.weight < partsWork || r.weight == fallsShort || r.weight == unexplained {
				r.note(max(partInDoubt, r.weight+1), verdict.Degraded.With("Error", text))
			}
		case k.first() == "failure" || r.result.Status != verdict.Healthy || !r.summarized && r.depth == 0:
			r.note(failing, verdict.Degraded.With("Error", text))
		}
	}
}

// errorText reads a string, a map with a message, or a list of those or of references to what failed.
func errorText(v any) string {
	list, isList := v.([]any)
	if len(list) > 0 {
		v = fields.Plain(list[0])
	}
	if tree, ok := v.(map[string]any); ok {
		detail := fields.Lenient(tree)
		if v = detail.Remark(); v == "" && isList && detail.Has("kind") && detail.Has("name") {
			v = "an error in " + detail.Text("kind") + " " + detail.Text("name")
		}
	}
	text, _ := v.(string)
	if words.IsNoError(text) {
		return ""
	}
	return text
}
