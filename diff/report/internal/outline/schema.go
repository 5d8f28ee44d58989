package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// maxSchemaLines is the most lines for one CRD's schemas.
const maxSchemaLines = 12

func isCRD(key diff.Key) bool { return key.Group == catalog.CRDGroup && key.Kind == catalog.CRDKind }

// schemaSteps returns the rest of a path that leads into a CRD's schema, or nil.
func schemaSteps(key diff.Key, steps paths.Path) paths.Path {
	root := slices.IndexFunc(steps, func(s paths.Step) bool { return s.Key == "openAPIV3Schema" })
	if !isCRD(key) || root < 0 || root == len(steps)-1 {
		return nil
	}
	return steps[root+1:]
}

func splitSchema(changes []change) (schema, others []change) {
	for _, c := range changes {
		if c.topic == SchemaChange {
			schema = append(schema, c)
		} else {
			others = append(others, c)
		}
	}
	return schema, others
}

// schemaPlace reads a path in a schema as the custom kind's field, such as
// .spec.ports[].name, and the keyword that changes there: "" for the field itself.
func schemaPlace(steps paths.Path) (field, keyword string) {
	for i := 0; i < len(steps); i++ {
		switch name := steps[i].Key; {
		case i == len(steps)-1:
			return field, name
		case name == "properties":
			i++
			field += "." + steps[i].Key
		case name == "items":
			field += "[]"
		case name == "additionalProperties":
			field += ".*"
		default:
			for _, step := range steps[i:] {
				if !step.IsItem {
					keyword += "." + step.Key
				}
			}
			return field, strings.TrimPrefix(keyword, ".")
		}
	}
	return field, ""
}

// schemaEdit is one sort of change, which may be made to many fields.
type schemaEdit struct {
	// rank puts first what can lose data, and then what can refuse an object.
	rank int
	Mark layout.Mark
	Text string
}

func schemaEditOf(keyword string, c change) schemaEdit {
	value := func(v any) string {
		if rule := tree.GetString(v, "rule"); rule != "" {
			v = rule
		}
		return layout.Excerpt(layout.Inline(v), 0, layout.MaxInlineWidth/2)
	}
	switch {
	case keyword == "" && c.Op == diff.Remove:
		return schemaEdit{0, layout.Removed, ""}
	case keyword == "" && c.Op == diff.Add:
		return schemaEdit{2, layout.Added, ""}
	case c.Op == diff.Remove:
		return schemaEdit{4, layout.Removed, keyword + " " + value(c.From)}
	}
	rank := 3
	if keyword == "required" || keyword == "type" || keyword == "default" {
		rank = 1
	}
	if c.Op == diff.Add {
		return schemaEdit{rank, layout.Added, keyword + " " + value(c.To)}
	}
	from, to := layout.Excerpts(layout.Inline(c.From), layout.Inline(c.To), layout.MaxInlineWidth/2)
	return schemaEdit{rank, layout.Changed, keyword + " " + from + " -> " + to}
}

// schemaLines sums up the changes to a CRD's schemas, in the custom kind's own paths.
func schemaLines(key diff.Key, changes []change) []layout.Line {
	if len(changes) == 0 {
		return nil
	}
	var edits []schemaEdit
	fields, versions, descriptions := map[schemaEdit][]string{}, []string{}, 0
	for _, c := range changes {
		steps := stepsOf(c.Path)
		if len(steps) > 2 && steps[2].Keys()["name"] != nil {
			versions = append(versions, fmt.Sprint(steps[2].Keys()["name"]))
		}
		field, keyword := schemaPlace(schemaSteps(key, steps))
		if keyword == "description" {
			descriptions++
			continue
		}
		e := schemaEditOf(keyword, c)
		if keyword == "enum" && c.Op == diff.Remove {
			e.rank = 1
		}
		if fields[e] == nil {
			edits = append(edits, e)
		}
		fields[e] = append(fields[e], cmp.Or(field, "."))
	}
	slices.SortStableFunc(edits, func(a, b schemaEdit) int { return a.rank - b.rank })

	head := strings.TrimSuffix("schema of "+strings.Join(distinct(versions), ", "), " of ") + ": "
	var counts []string
	if n := len(changes) - descriptions; n > 0 {
		counts = append(counts, display.Count(n, "change"))
	}
	if descriptions > 0 {
		counts = append(counts, display.Count(descriptions, "description"))
	}
	var lines []layout.Line
	for i, e := range edits {
		if i >= maxSchemaLines && e.rank > 1 {
			omitted := 0
			for _, rest := range edits[i:] {
				omitted += len(fields[rest])
			}
			lines = append(lines, layout.Omitted(display.Count(omitted, "more change")))
			break
		}
		lines = append(lines, e.lines(distinct(fields[e]))...)
	}
	return layout.Under(layout.NewLine(layout.Changed, display.Plain.Span(head+strings.Join(counts, " and "))), lines)
}

// lines names every field that comes or goes, and a few of those that a keyword changes in.
func (e schemaEdit) lines(fields []string) []layout.Line {
	if e.Text != "" {
		where := fields[0]
		if len(fields) > 1 {
			where += " and " + display.Count(len(fields)-1, "other field")
		}
		return []layout.Line{layout.NewLine(e.Mark, display.Plain.Span(layout.Clip(where)+": "), e.Mark.Style().Span(e.Text))}
	}
	limit := maxSchemaLines / 2
	if e.Mark == layout.Removed {
		limit = layout.MaxChangeLines
	}
	slices.SortStableFunc(fields, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
	var lines []layout.Line
	texts, rest := layout.Wrap(fields, limit)
	for _, text := range texts {
		lines = append(lines, layout.NewLine(e.Mark, e.Mark.Style().Span("field "+text)))
	}
	if rest > 0 {
		lines = append(lines, layout.Omitted(display.Count(rest, "more field")))
	}
	return lines
}
