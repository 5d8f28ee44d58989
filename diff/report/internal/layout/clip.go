package layout

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// MaxInlineWidth is the width of a path with its values.
	MaxInlineWidth = 120
	// MaxCommentWidth is the same in a pull request's comment, which is narrower.
	MaxCommentWidth = 96
	// MaxWidth is the most bytes of one line of a value that are shown.
	MaxWidth = 200
	// wordContext is how many bytes stay on each side of a difference in a long line.
	wordContext = 30
)

// Clip shortens a long line to its start, and says how much it leaves out.
func Clip(text string) string {
	if len(text) <= MaxWidth {
		return text
	}
	end := runeStart(text, MaxWidth)
	return fmt.Sprintf("%s...(%d bytes)", text[:end], len(text)-end)
}

// Excerpt returns about width bytes of text from start, with dots for the rest.
func Excerpt(text string, start, width int) string {
	if len(text) <= width {
		return text
	}
	start = runeStart(text, min(start, len(text)-width))
	end := runeStart(text, start+width)
	shown := text[start:end]
	if start > 0 {
		shown = "..." + shown
	}
	if end < len(text) {
		shown += "..."
	}
	return shown
}

// Excerpts shortens two texts to where they begin to differ.
func Excerpts(a, b string, width int) (string, string) {
	alike := 0
	for alike < len(a) && alike < len(b) && a[alike] == b[alike] {
		alike++
	}
	start := max(0, alike-width/3)
	return Excerpt(a, start, width), Excerpt(b, start, width)
}

func runeStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return min(at, len(text))
}

// whereItDiffers shortens a long line to each place where it differs from another.
func whereItDiffers(text, other string) string {
	if len(text) <= MaxInlineWidth || len(other) <= MaxInlineWidth {
		return Clip(text)
	}
	var out strings.Builder
	runs := SplitRuns(DiffLines(splitWords(text), splitWords(other)))
	for i, run := range runs {
		if out.Len() > 3*MaxWidth {
			return out.String() + "...(the rest is cut)"
		}
		switch part := joinRun(run, ""); {
		case run[0].Mark == Removed: // a long word, such as base64, is cut within
			part, _ = Excerpts(part, joinRun(Counterpart(runs, i), ""), MaxWidth)
			out.WriteString(part)
		case run[0].Mark == Added:
		case len(part) > 3*wordContext:
			out.WriteString(part[:runeStart(part, wordContext)] + "...")
			if i < len(runs)-1 {
				out.WriteString(part[runeStart(part, len(part)-wordContext):])
			}
		default:
			out.WriteString(part)
		}
	}
	return out.String()
}

func joinRun(run []Edit, end string) string {
	var text strings.Builder
	for _, e := range run {
		text.WriteString(e.Text)
		text.WriteString(end)
	}
	return text.String()
}

// splitWords cuts text into runs of letters and digits, and single other characters.
func splitWords(text string) []string {
	var words []string
	for text != "" {
		n := strings.IndexFunc(text, func(r rune) bool { return !isLetter(r) && !isDigit(r) })
		if n < 0 {
			n = len(text)
		} else if n == 0 {
			_, n = utf8.DecodeRuneInString(text)
		}
		words, text = append(words, text[:n]), text[n:]
	}
	return words
}

// Wrap lists names on at most limit lines, and counts those that are left over.
func Wrap(names []string, limit int) (lines []string, rest int) {
	for len(names) > 0 && len(lines) < limit {
		text := Clip(names[0])
		for names = names[1:]; len(names) > 0 && len(text)+len(names[0]) < MaxCommentWidth; names = names[1:] {
			text += ", " + names[0]
		}
		lines = append(lines, text)
	}
	return lines, len(names)
}
