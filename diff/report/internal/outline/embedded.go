package outline

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const (
	// maxEmbeddedBytes is above what a server stores.
	maxEmbeddedBytes = 4 << 20
	maxEmbeddedDepth = 100
	// maxNesting is how many files deep a file within a file is read.
	maxNesting = 3
	// The changed strings of a report share embeddedBudget lines, within these bounds for each.
	embeddedBudget   = 160
	minEmbeddedLines = 6
	maxEmbeddedLines = 80
)

// embedded is a JSON or YAML file that a string holds.
type embedded struct {
	value    any
	language string
	comments []string
	// bare and quoted hold the YAML scalars that are read as text. Those in bare, such
	// as 1.10 and yes, may be something else to the file's program.
	bare, quoted map[string]bool
}

// isQuotedIn reports whether other puts quotes on a value whose meaning they change.
func (f embedded) isQuotedIn(other embedded) bool {
	for text := range f.bare {
		if other.quoted[text] && !f.quoted[text] {
			return true
		}
	}
	return false
}

// embeddedDiff is how two such files differ.
type embeddedDiff struct {
	language       string
	changes        []change
	commentsDiffer bool
}

// diffEmbedded compares a change's two strings by structure, if both have one.
func diffEmbedded(c change) (embeddedDiff, bool) {
	if c.nesting >= maxNesting {
		return embeddedDiff{}, false
	}
	before, ok := parseEmbedded(tree.GetString(c.From))
	if !ok {
		return embeddedDiff{}, false
	}
	after, ok := parseEmbedded(tree.GetString(c.To))
	if !ok || tree.Describe(before.value) != tree.Describe(after.value) || before.isQuotedIn(after) || after.isQuotedIn(before) {
		return embeddedDiff{}, false
	}
	found := embeddedDiff{language: after.language, commentsDiffer: !slices.Equal(before.comments, after.comments)}
	// What had to be masked was, before the strings got here.
	config := compare.Config{Type: catalog.Unknown, ShowSecrets: true}
	root := tree.Map{"file": before.value}
	for _, d := range config.Compare(root, tree.Map{"file": after.value}).Changes {
		inner := diff.Change{Op: diff.Op(d.Op), Path: diff.Path(d.Path.Print()), From: d.From, To: d.To}
		item := itemOf(d.Path, func(path paths.Path) any { return path.Get(root, paths.Before) })
		found.changes = append(found.changes, change{Change: inner, label: d.Path[1:].String(), item: item, nesting: c.nesting + 1})
	}
	return found, true
}

// embeddedLimit returns where the changes within one string are folded, so that
// one dashboard is shown at length and thirty in brief.
func embeddedLimit(entries []*entry) int {
	files := 0
	for _, e := range entries {
		for _, c := range e.changes {
			if len(tree.GetString(c.From)) > maxShortBytes/2 && c.topic != SchemaChange {
				files++
			}
		}
	}
	return min(max(embeddedBudget/max(files, 1), minEmbeddedLines), maxEmbeddedLines)
}

func (d *Outline) embeddedLines(found embeddedDiff) []layout.Line {
	var lines []layout.Line
	changes := foldRepeats(found.changes)
	for i, c := range changes {
		if len(lines) >= d.embeddedLimit && i < len(changes)-1 {
			return append(lines, layout.Omitted(display.Count(len(changes)-i, "more change")))
		}
		lines = append(lines, d.changeLines(c)...)
	}
	if found.commentsDiffer {
		lines = append(lines, layout.Faint("(comments change too)"))
	}
	return lines
}

// bareMask finds a masked value that YAML would take for an alias.
var bareMask = regexp.MustCompile(`(?m)([:-] )(\*\*\*(?: \(\w+\))?)( #|[,}]|\r?$)`)

// parseEmbedded reads a map or a list. One line counts only as JSON, since any
// sentence with a colon is YAML.
func parseEmbedded(text string) (embedded, bool) {
	if len(text) > maxEmbeddedBytes {
		return embedded{}, false
	}
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		return parseJSON(text)
	}
	if !isText(text) {
		return embedded{}, false
	}
	file := embedded{language: "YAML", bare: map[string]bool{}, quoted: map[string]bool{}}
	var documents []any
	for decoder := yaml.NewDecoder(strings.NewReader(bareMask.ReplaceAllString(text, "$1'$2'$3"))); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return file, false
		}
		value, ok := file.read(&node, 0)
		if !ok || !tree.IsContainer(value) {
			return file, false
		}
		documents = append(documents, value)
	}
	if file.value = documents; len(documents) == 1 {
		file.value = documents[0]
	}
	return file, len(documents) > 0
}

func parseJSON(text string) (embedded, bool) {
	file := embedded{language: "JSON"}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&file.value) != nil || strings.TrimSpace(text[decoder.InputOffset():]) != "" || depthOf(file.value) > maxEmbeddedDepth {
		return file, false
	}
	file.value = withNumbers(file.value)
	return file, true
}

// A float64 holds any decimal of this many digits.
const exactDigits = 15

// withNumbers converts numbers in place, so that 1.0 is 1. One that would be
// rounded stays text, or a change in its last digits would not show.
func withNumbers(v any) any {
	for i, item := range tree.GetList(v) {
		tree.GetList(v)[i] = withNumbers(item)
	}
	for key, field := range tree.GetMap(v) {
		tree.GetMap(v)[key] = withNumbers(field)
	}
	number, isNumber := v.(json.Number)
	if !isNumber {
		return v
	}
	if n, err := number.Int64(); err == nil {
		return n
	}
	f, err := number.Float64()
	if err != nil || (len(number) > exactDigits && layout.Inline(f) != string(number)) {
		return string(number)
	}
	if n, err := strconv.ParseInt(layout.Inline(f), 10, 64); err == nil {
		return n
	}
	return f
}

func depthOf(v any) (depth int) {
	for _, item := range tree.GetList(v) {
		depth = max(depth, 1+depthOf(item))
	}
	for _, field := range tree.GetMap(v) {
		depth = max(depth, 1+depthOf(field))
	}
	return depth
}

// read keeps what a manifest's reader would resolve, since the program that reads
// this file may not: 1.10 is not 1.1, nor yes true. It gives up on what a tree
// cannot show, which leaves the string to a line diff.
func (f *embedded) read(node *yaml.Node, depth int) (any, bool) {
	for _, comment := range []string{node.HeadComment, node.LineComment, node.FootComment} {
		if comment != "" {
			f.comments = append(f.comments, comment)
		}
	}
	if node.Anchor != "" || node.Kind == yaml.AliasNode || node.Style&yaml.TaggedStyle != 0 || depth > maxEmbeddedDepth {
		return nil, false
	}
	if node.Kind == yaml.ScalarNode {
		value := scalarAsWritten(node)
		if text, isText := value.(string); isText && node.Style != 0 {
			f.quoted[text] = true
		} else if isText && (node.Tag != "!!str" || layout.IsKeyword(text)) {
			f.bare[text] = true
		}
		return value, true
	}
	children := make([]any, len(node.Content))
	for i, child := range node.Content {
		var ok bool
		if children[i], ok = f.read(child, depth+1); !ok {
			return nil, false
		}
	}
	switch node.Kind {
	case yaml.DocumentNode:
		return children[0], true
	case yaml.SequenceNode:
		return children, true
	default:
	}
	fields := make(tree.Map, len(children)/2)
	for i := 0; i+1 < len(children); i += 2 {
		key := node.Content[i]
		if _, repeated := fields[key.Value]; repeated || key.Kind != yaml.ScalarNode {
			return nil, false
		}
		fields[key.Value] = children[i+1]
	}
	return fields, true
}

// scalarAsWritten gives a scalar its type only where that prints as the same text.
func scalarAsWritten(node *yaml.Node) any {
	var typed any
	switch node.Tag {
	case "!!str":
		return node.Value
	case "!!bool":
		typed = node.Value == "true"
	case "!!int":
		typed, _ = strconv.ParseInt(node.Value, 10, 64)
	case "!!float":
		typed, _ = strconv.ParseFloat(node.Value, 64)
	}
	if node.Value == "" || layout.Inline(typed) == node.Value {
		return typed
	}
	return node.Value
}
