package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
)

// healthLine is a line of the tree. An Event's has no status.
type healthLine struct {
	status           health.Status
	depth            int
	subject, grounds string
	branch           *health.Branch
}

// treeWriter turns branches into lines, and expands each object only once.
type treeWriter struct {
	*healthReport
	// listed has an entry for each expanded object: whether it got a line.
	listed map[*health.Assessment]bool
	// Many Services may share one branch of many Pods.
	met   map[*health.Branch]bool
	lines []healthLine
}

// trees returns the lines of each top-level object, and a count of the objects that have no line.
func (r *healthReport) trees() (trees [][]healthLine, rest string) {
	w := treeWriter{healthReport: r, listed: map[*health.Assessment]bool{}, met: map[*health.Branch]bool{}}
	tops := r.tops()
	for _, b := range tops {
		if !w.hasOpened(b) {
			w.lines = nil
			w.write(b, nil, 0)
			trees = append(trees, w.lines)
		}
	}
	var idle, scaledDown, superseded int
	for _, v := range r.verdicts {
		switch {
		case w.listed[v.Assessment]:
		case v.Superseded:
			superseded++
		case v.isScaledDown():
			scaledDown++
		case v.result.Status == health.None:
			idle++
		}
	}
	var parts []string
	if idle > 0 {
		parts = append(parts, display.Count(idle, "object")+" with nothing to judge")
	}
	if scaledDown > 0 {
		parts = append(parts, display.Count(scaledDown, "scaled-down ReplicaSet"))
	}
	if superseded > 0 {
		parts = append(parts, display.Count(superseded, "old failure")+" (--all shows them)")
	}
	if len(parts) > 0 {
		rest = "Not listed: " + strings.Join(parts, " and ") + "."
	}
	return trees, rest
}

// tops returns the chosen objects that have no chosen owner, ordered by the
// worst verdict among each and all that it owns.
func (r *healthReport) tops() []*health.Branch {
	worst := map[*health.Assessment]health.Status{}
	var tops []*health.Assessment
	covered := map[*health.Assessment]bool{}
	for _, v := range r.verdicts {
		// The verdicts come worst first, so the first to reach an owner is its worst.
		for a := v.Assessment; !v.Superseded && a != nil && worst[a] == ""; a = a.Owner {
			worst[a] = v.result.Status
		}
		if !r.isAtOrUnderChosen(v.Owner, covered) {
			tops = append(tops, v.Assessment)
		}
	}
	branches := health.Fold(tops)
	slices.SortStableFunc(branches, func(a, b *health.Branch) int {
		first, second := a.Objects[0], b.Objects[0]
		return cmp.Or(health.Compare(worst[second], worst[first]),
			health.Compare(r.of[second].result.Status, r.of[first].result.Status), health.Compare(b.Status, a.Status),
			cmp.Compare(quietRank(a), quietRank(b)), cmp.Compare(tieRank(a), tieRank(b)))
	})
	return branches
}

// quietRank puts a healthy object with a cause, such as a Service with no endpoint, before those with none.
func quietRank(b *health.Branch) int {
	if isTroubled(b.Status) || slices.ContainsFunc(b.Branches, func(below *health.Branch) bool { return below.IsCause }) {
		return 0
	}
	return 1
}

// tieRank puts workloads before the core group's Services, claims and Nodes, so that a
// Pod is expanded under its owner, and a claim under its Pod.
func tieRank(b *health.Branch) int {
	switch {
	case b.Group != "":
		return 0
	case b.Kind == "Pod":
		return 1
	}
	return 2
}

func (r *healthReport) isAtOrUnderChosen(a *health.Assessment, known map[*health.Assessment]bool) bool {
	if a == nil {
		return false
	}
	answer, ok := known[a]
	if !ok {
		answer = r.of[a].chosen || r.isAtOrUnderChosen(a.Owner, known)
		known[a] = answer
	}
	return answer
}

func (v *verdict) isScaledDown() bool {
	return v.key.Kind == "ReplicaSet" && v.result.Status == health.Healthy && tree.GetMap(v.object.Object, "spec")["replicas"] == int64(0)
}

func (w *treeWriter) hasOpened(b *health.Branch) bool {
	isNew := func(a *health.Assessment) bool {
		_, opened := w.listed[a]
		return !opened
	}
	return len(b.Objects) > 0 && (w.met[b] || !slices.ContainsFunc(b.Objects, isNew))
}

// write adds the lines of b, which stands under parent or at the top.
func (w *treeWriter) write(b, parent *health.Branch, depth int) {
	isSuperseded := len(b.Objects) > 0 && b.Objects[0].Superseded
	if isSuperseded && !w.listAll {
		return
	}
	shown := w.concealed(b.Cause)
	line := healthLine{b.Status, depth, subjectOf(b, parent), display.Grounds(shown.Reason, shown.Message), b}
	if b.Event {
		line.status = ""
	}
	if isSuperseded {
		line.grounds = "(superseded) " + line.grounds
	}
	opened := w.hasOpened(b)
	if w.met[b] = true; opened {
		if b.IsCause {
			if w.listed[b.Objects[0]] {
				line.grounds = "see above"
			}
			w.lines = append(w.lines, line)
		}
		return
	}
	listed := b.IsCause
	for _, a := range b.Objects {
		v := w.of[a]
		// An object with no verdict is listed only if a child has one, or an Event.
		listed = listed || v.chosen && !v.isScaledDown() && (v.result.Status != health.None || slices.ContainsFunc(b.Branches, hasVerdictOrEvent))
		line.status = health.Worst(line.status, v.result.Status)
	}
	if listed {
		w.lines, parent = append(w.lines, line), b
		depth++
	}
	for _, a := range b.Objects {
		w.listed[a] = listed
	}
	for _, below := range b.Branches {
		w.write(below, parent, depth)
	}
}

func hasVerdictOrEvent(b *health.Branch) bool { return b.Event || b.Status != health.None }

// subjectOf leaves out what the line above has said.
func subjectOf(b, parent *health.Branch) string {
	key := causeKey(b.Cause)
	switch {
	case b.Event && parent != nil && b.Kind == parent.Kind && b.Count == parent.Count:
		return "Event"
	case b.Event:
		key = diff.Key{Kind: "Event on", Name: b.Name}
	case parent != nil && parent.Namespace == b.Namespace:
		key.Group, key.Namespace = "", ""
	}
	return key.String() + display.AndMore(b.Count-1)
}

// layOut aligns lines in columns, and ends each with a newline.
func layOut(lines []healthLine, color bool) []string {
	const maxColumn, maxDepth = 60, 10
	subjects, width := make([]string, len(lines)), 0
	for i, l := range lines {
		subjects[i] = strings.Repeat("  ", min(l.depth, maxDepth)) + l.subject
		if n := len(subjects[i]); n <= maxColumn {
			width = max(width, n)
		}
	}
	texts := make([]string, len(lines))
	for i, l := range lines {
		rest := subjects[i]
		if l.grounds != "" {
			rest = fmt.Sprintf("%-*s  %s", width, rest, l.grounds)
		}
		texts[i] = paintStatus(l.status, color) + "  " + display.Line(rest) + "\n"
	}
	return texts
}

func paintStatus(status health.Status, color bool) string {
	return display.OfHealth(status).Paint(fmt.Sprintf("%-*s", len(health.Progressing), status), color)
}
