package difftest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// statusChanges compares the status of two objects in canonical form, which a Differ never does.
func statusChanges(golden, got tree.Map) []diff.Change {
	statusOf := func(obj tree.Map) tree.Map { return tree.Map{"status": tree.Copy(tree.GetMap(obj, "status"))} }
	config := compare.Config{Type: catalog.Schemaless(), ShowSecrets: true} // both are masked already
	var changes []diff.Change
	for _, d := range config.Compare(statusOf(golden), statusOf(got)).Changes {
		changes = append(changes, diff.Change{Op: diff.Op(d.Op), Path: diff.Path(d.Path.Print()), From: d.From, To: d.To})
	}
	return changes
}

// asserts reports whether a golden object, as written, covers a change's path under Options.Subset.
func asserts(written tree.Map, change diff.Change) bool {
	var v any = written
	for i, step := range paths.Printed(change.Path).Path() {
		if items, isList := v.([]any); v == nil || (isList && len(items) == 0) {
			return true
		}
		fields, items := tree.GetMap(v), tree.GetList(v)
		child, found := fields[step.Key]
		switch {
		case step.IsItem && step.Filter != nil:
			// The index is the golden file's, unless the item is new.
			if found = step.Position() < len(items) && hasKeys(items[step.Position()], step.Filter); found {
				child = items[step.Position()]
			}
		case step.IsItem && step.Position() < len(items):
			child, found = items[step.Position()], true
		case step.IsItem:
			return true // a list without keys is given whole
		case i == 0 && step.Key == "data" && written["stringData"] != nil && asserts(tree.Map{"data": written["stringData"]}, change):
			return true
		}
		if !found {
			return false
		}
		v = child
	}
	return true
}

// hasKeys allows for a key that an item leaves to its default.
func hasKeys(item any, keys []paths.Term) bool {
	return !slices.ContainsFunc(keys, func(key paths.Term) bool {
		written := tree.Get(item, key.Key)
		return written != nil && !tree.Same(written, key.Value)
	})
}

func describeResult(result *diff.Result) []string {
	name := display.Line(result.Key.String())
	switch result.Status {
	case diff.Missing:
		return []string{name + ": is not in the golden file"}
	case diff.Extraneous:
		return []string{name + ": is only in the golden file"}
	case diff.Unknown:
		return []string{fmt.Sprintf("%s: cannot be compared: %v", name, result.Err)}
	}
	lines := make([]string, len(result.Changes))
	for i, change := range result.Changes {
		lines[i] = fmt.Sprintf("%s: %s: %s", name, display.Line(change.Path.String()), describeChange(change))
	}
	return lines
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
