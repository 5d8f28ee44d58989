package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/display"
)

// annotationKind is a sort of annotation, which SARIF calls a rule.
type annotationKind struct {
	id          string
	level       Level
	description string
}

// annotation is one thing to say at one place, for the formats that annotate files.
type annotation struct {
	kind     annotationKind
	object   string // empty if it is about no one object
	path     string
	position diff.Position
	message  string // safe to print; may have several lines
	gravity  gravity
	// turn counts the object's annotations before this one.
	turn int
}

// annotations returns the gravest first. Among equals the objects take turns,
// so that one with many changes does not fill the few places that GitHub has.
func (d *document) annotations(blocks []*block) []annotation {
	var all []annotation
	for _, err := range d.inputErrors {
		kind := annotationKind{"input-error", LevelError, "Some input could not be read"}
		all = append(all, annotation{kind: kind, position: err.position, message: display.Line(err.String())})
	}
	for _, b := range d.withFindings(blocks) {
		for _, f := range b.findings {
			kind := annotationKind{f.Rule, f.Level, d.tool + " " + f.Rule}
			all = append(all, annotation{kind, display.Line(f.object()), f.Path.String(), f.Position, display.Line(f.text()), b.gravity, 0})
		}
		if b.findings == nil {
			all = append(all, d.annotationsOf(b)...)
		}
	}
	for _, note := range d.notes() {
		all = append(all, annotation{kind: warningKind(note.Code), message: display.Line(warningText(note)), gravity: ofNothing})
	}
	slices.SortStableFunc(all, func(a, b annotation) int { return cmp.Or(cmp.Compare(a.gravity, b.gravity), a.turn-b.turn) })
	return all
}

func (d *document) annotationsOf(b *block) []annotation {
	var found []annotation
	e := b.entries[0]
	_, subject, outcome := d.title(b)
	add := func(kind annotationKind, gravity gravity, path diff.Path, position diff.Position, lines []line, words string) {
		message := display.Line(subject + words)
		if len(lines) > 0 {
			message += "\n" + plain(lines)
		}
		if e.standing == ofChild {
			kind.level = LevelNote
		}
		found = append(found, annotation{kind, display.Line(e.Key.String()), path.String(), cmp.Or(position, e.Position), message, gravity, len(found)})
	}
	ofObject := func(kind annotationKind, lines []line) {
		add(kind, e.standing, diff.Path{}, e.Position, lines, " "+outcome.text)
	}
	ofChange := func(c change, lines []line) {
		gravity := max(c.gravity(), b.gravity)
		if c.Immutable {
			gravity = b.gravity
		} else if c.topic >= ofLabel || (c.topic != ofImage && len(found) > 0) { // a new image says more than another reason to restart
			gravity = max(gravity, ofImage+1)
		}
		if b.isShared() {
			lines = append(lines, nameLines(b, 0)...)
		}
		add(d.changeKind(c), gravity, c.Path, c.Position, lines, " "+outcome.text)
	}

	if !b.isShared() {
		distinct, _ := e.splitRefusals()
		for _, r := range distinct {
			kind := annotationKind{"refused/" + string(r.Reason), LevelError, "The apply would be refused"}
			add(kind, ofRefusal, r.Path, r.Position, nil, " would be refused: "+atPath(r.Path, r.Message))
		}
		if kind, ok := d.statusKind(e); ok {
			lines := d.statusLines(e, 0)
			if e.renamedFrom != nil && len(b.changes) > 0 { // its changes may be past the few that GitHub shows
				shown, rest := d.gist(b)
				lines = []line{newLine(0, changed, display.Plain, strings.Join(shown, "; ")+andMore(rest))}
			}
			ofObject(kind, lines)
		}
	}
	schema, others := splitSchema(b.changes)
	for _, c := range others {
		ofChange(c, d.changeLines(c, 0))
	}
	if len(schema) > 0 {
		ofChange(schema[0], schemaLines(e.Key, schema, 0))
	}
	if b.isShared() {
		return found
	}
	if lines := healthLines(e.Result, 0); lines != nil {
		add(annotationKind{"health", LevelNote, "An object is not healthy"}, ofIllHealth, diff.Path{}, e.Position, lines[1:], " is "+lines[0].spans[0].text)
	}
	for _, w := range d.ownWarnings(e.Result) {
		add(warningKind(w.Code), ofRemark, w.Path, e.Locate(w.Path), nil, ": "+warningText(w))
	}
	for _, why := range explanations(d.dismissed(e.Result)) {
		add(annotationKind{"dismissed", LevelNote, "A difference does not count"}, ofNothing, why.path, e.Locate(why.path), nil, ": "+why.text)
	}
	return found
}

// statusKind is false where the changes or the refusals say all.
func (d *document) statusKind(e *entry) (annotationKind, bool) {
	switch {
	case e.renamedFrom != nil:
		kind := annotationKind{"renamed", LevelError, d.say("An object would be renamed", "An object was renamed")}
		if holdsOnlyData(e.Key) {
			kind.level = LevelWarning
		}
		return kind, true
	case e.Status == diff.Missing:
		return annotationKind{"missing", LevelWarning, d.say("An object would be created", "An object was created")}, d.wording != Validation
	case e.Status == diff.Extraneous:
		return annotationKind{"extraneous", LevelError, d.say("An object would be deleted", "An object was deleted")}, true
	}
	return annotationKind{"unknown", LevelError, "An object could not be compared"}, e.Status == diff.Unknown && len(e.refusals) == 0
}

func (d *document) changeKind(c change) annotationKind {
	switch {
	case c.Immutable:
		return annotationKind{"immutable-change", LevelError, d.say("An immutable field would change", "An immutable field changed")}
	case c.RestartsPods:
		return annotationKind{"restarts-pods", LevelWarning, d.say("A change would restart pods", "A change restarted pods")}
	}
	return annotationKind{"change", LevelWarning, d.say("A field would change", "A field changed")}
}

func warningKind(code diff.WarningCode) annotationKind {
	return annotationKind{"warning/" + string(code), LevelNote, "Something that the verdict does not show"}
}
