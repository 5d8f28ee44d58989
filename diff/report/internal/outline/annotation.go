package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/display"
)

// AnnotationKind is a sort of annotation, which SARIF calls a rule.
type AnnotationKind struct {
	ID          string
	Level       Level
	Description string
}

// Annotation is one thing to say at one place, for the formats that annotate files.
type Annotation struct {
	Kind     AnnotationKind
	Object   string // empty if it is about no one object
	Path     string
	Position diff.Position
	Message  string // safe to print; may have several lines
	Severity Severity
	// turn counts the object's annotations before this one.
	turn int
}

// Annotations returns the most severe first. Among equals the objects take turns,
// so that one with many changes does not fill the few places that GitHub has.
func (d *Outline) Annotations(blocks []*Block) []Annotation {
	var all []Annotation
	for _, err := range d.InputErrors {
		kind := AnnotationKind{"input-error", LevelError, "Some input could not be read"}
		all = append(all, Annotation{Kind: kind, Position: err.Position, Message: display.Line(err.String())})
	}
	for _, b := range blocks {
		for _, f := range b.Findings {
			kind := AnnotationKind{f.Rule, f.Level, d.Tool + " " + f.Rule}
			all = append(all, Annotation{kind, display.Line(f.object()), f.Path.String(), f.Position, display.Line(f.Text()), b.Severity, 0})
		}
		if b.Findings == nil {
			all = append(all, d.annotationsOf(b)...)
		}
	}
	for _, note := range d.Notes() {
		all = append(all, Annotation{Kind: warningKind(note.Code), Message: display.Line(note.Message), Severity: Nothing})
	}
	slices.SortStableFunc(all, func(a, b Annotation) int { return cmp.Or(cmp.Compare(a.Severity, b.Severity), a.turn-b.turn) })
	return all
}

func (d *Outline) annotationsOf(b *Block) []Annotation {
	var found []Annotation
	e := b.entries[0]
	_, subject, outcome := d.Title(b)
	var names []layout.Line
	if b.IsShared() {
		names = nameLines(b)
	}
	add := func(kind AnnotationKind, severity Severity, path diff.Path, position diff.Position, lines []layout.Line, words string) {
		message := display.Line(subject + words)
		if lines = append(lines, names...); len(lines) > 0 {
			message += "\n" + layout.Plain(lines)
		}
		if e.ownSeverity == ByController {
			kind.Level = LevelNote
		}
		found = append(found, Annotation{kind, display.Line(e.Key.String()), path.String(), cmp.Or(position, e.Position), message, severity, len(found)})
	}
	ofChange := func(c change, lines []layout.Line) {
		severity := max(c.severity(), b.Severity)
		if c.Immutable {
			severity = b.Severity
		} else if c.topic >= LabelChange || (c.topic != Image && len(found) > 0) { // a new image says more than another reason to restart
			severity = max(severity, Image+1)
		}
		add(d.changeKind(c), severity, c.Path, c.Position, lines, " "+outcome.Text)
	}

	for _, p := range b.problems {
		kind, words := AnnotationKind{"refused/" + p.reason, LevelError, "The apply would be refused"}, " would be refused: "
		if p.isStall {
			kind, words = AnnotationKind{"stalled/" + p.reason, LevelError, "The deploy would stall"}, " would stall: "
		}
		add(kind, p.severity(), p.path, p.position, nil, words+p.text())
	}
	if kind, ok := d.statusKind(e); ok && !b.IsShared() {
		lines := d.statusLines(e)
		if e.renamedFrom != nil && len(b.changes) > 0 { // its changes may be past the few that GitHub shows
			shown, rest := d.Gist(b)
			lines = []layout.Line{layout.NewLine(layout.Changed, display.Plain.Span(strings.Join(shown, "; ")+display.AndMore(rest)))}
		}
		add(kind, e.ownSeverity, diff.Path{}, e.Position, lines, " "+outcome.Text)
	}
	schema, others := splitSchema(b.changes)
	for _, c := range others {
		ofChange(c, d.changeLines(c))
	}
	if len(schema) > 0 {
		ofChange(schema[0], schemaLines(e.Key, schema))
	}
	if b.IsShared() {
		return found
	}
	if lines := healthLines(e.Result); lines != nil {
		add(AnnotationKind{"health", LevelNote, "An object is not healthy"}, Unhealthy, diff.Path{}, e.Position, lines[1:], " is "+lines[0].Spans[0].Text)
	}
	for _, w := range d.ownWarnings(e.Result) {
		add(warningKind(w.Code), Remark, w.Path, e.Locate(w.Path), nil, ": "+warningText(w))
	}
	for _, why := range d.explanations(e.Result) {
		add(AnnotationKind{"dismissed", LevelNote, "A difference does not count"}, Nothing, why.path, e.Locate(why.path), nil, ": "+why.Text)
	}
	return found
}

// statusKind is false where the changes or the refusals say all.
func (d *Outline) statusKind(e *entry) (AnnotationKind, bool) {
	switch {
	case e.renamedFrom != nil:
		kind := AnnotationKind{"renamed", LevelError, d.say("An object would be renamed", "An object was renamed")}
		if holdsOnlyData(e.Key) {
			kind.Level = LevelWarning
		}
		return kind, true
	case e.Status == diff.Missing:
		return AnnotationKind{"missing", LevelWarning, d.say("An object would be created", "An object was created")}, !d.Validation
	case e.Status == diff.Extraneous:
		return AnnotationKind{"extraneous", LevelError, d.say("An object would be deleted", "An object was deleted")}, true
	}
	return AnnotationKind{"unknown", LevelError, "An object could not be compared"}, e.Status == diff.Unknown && !e.isRefused
}

func (d *Outline) changeKind(c change) AnnotationKind {
	switch {
	case c.Immutable:
		return AnnotationKind{"immutable-change", LevelError, d.say("An immutable field would change", "An immutable field changed")}
	case c.RestartsPods:
		return AnnotationKind{"restarts-pods", LevelWarning, d.say("A change would restart pods", "A change restarted pods")}
	}
	return AnnotationKind{"change", LevelWarning, d.say("A field would change", "A field changed")}
}

func warningKind(code diff.WarningCode) AnnotationKind {
	return AnnotationKind{"warning/" + string(code), LevelNote, "Something that the verdict does not show"}
}
