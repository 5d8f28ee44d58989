package difftest

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
)

// statusChanges compares the status of two objects in canonical form, which a Differ never does.
func statusChanges(golden, got tree.Map) []diff.Change {
	statusOf := func(obj tree.Map) tree.Map { return tree.Map{"status": tree.Copy(tree.GetMap(obj, "status"))} }
	config := compare.Config{Type: catalog.Schemaless(), ShowSecrets: true} // values are masked before or not printed
	var changes []diff.Change
	for _, d := range config.Compare(statusOf(golden), statusOf(got)).Changes {
		changes = append(changes, diff.Change{Op: diff.Op(d.Op), Path: diff.Path(d.Path.Print()), From: d.From, To: d.To})
	}
	return changes
}

func describeResult(result *diff.Result) []string {
	name := display.Line(result.Key.String())
	switch result.Status {
	case diff.Missing:
		return []string{name + ": want nothing, got this object"}
	case diff.Extraneous:
		return []string{name + ": want this object, got nothing"}
	case diff.Unknown:
		return []string{fmt.Sprintf("%s: cannot be compared: %v", name, result.Err)}
	}
	lines := make([]string, len(result.Changes))
	for i, change := range result.Changes {
		lines[i] = placeOf(result.Key, change.Path) + ": " + describeChange(change)
	}
	return lines
}

func placeOf(key diff.Key, path diff.Path) string {
	return display.Line(key.String()) + ": " + display.Line(path.String())
}

func describeChange(c diff.Change) string {
	const maxInline = 120
	want, got := spell(c.From), spell(c.To)
	if len(want)+len(got) > maxInline || hasLines(c.From) || hasLines(c.To) {
		if lines := lineDiff(textOf(c.From), textOf(c.To)); lines != "" {
			return "(-want +got)" + lines
		}
	}
	switch c.Op {
	case diff.Add:
		want = "nothing"
	case diff.Remove:
		got = "nothing"
	}
	return "want " + want + ", got " + got
}

func spell(value any) string { return display.Line(string(tree.AppendJSON(nil, value))) }

func hasLines(value any) bool {
	return strings.Contains(strings.TrimSpace(tree.GetString(value)), "\n")
}

// textOf returns a string as it is, and any other value as YAML.
func textOf(value any) string {
	if _, isText := value.(string); isText || value == nil {
		return tree.GetString(value)
	}
	text, err := yaml.JSONToYAML(tree.AppendJSON(nil, value))
	if err != nil {
		return spell(value)
	}
	return string(text)
}

// lineDiff returns the hunks of a unified diff, each line after a break and an indent.
func lineDiff(want, got string) string {
	if !strings.HasSuffix(want, "\n") && !strings.HasSuffix(got, "\n") && want != "" && got != "" {
		want, got = want+"\n", got+"\n" // or the diff would remark on both
	}
	_, hunks, _ := strings.Cut(udiff.Unified("want", "got", want, got), "+++ got\n")
	var out strings.Builder
	for line := range strings.Lines(hunks) {
		out.WriteString("\n    " + display.Line(strings.TrimSuffix(line, "\n")))
	}
	return out.String()
}
