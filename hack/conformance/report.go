package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// report is the text of a run's outcome, and whether the run passed.
type report struct {
	lines  []string
	passed bool
}

func (r *report) say(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

func (r *report) String() string { return strings.Join(r.lines, "\n") + "\n" }

func (s *suite) failures() (all []failure) {
	for _, p := range s.players {
		all = append(all, p.tally.failures...)
	}
	return all
}

func (s *suite) report() *report {
	r := &report{}
	s.reportFields(r)
	for _, group := range groupByPlace(s.failures()) {
		r.say("\n%s", reproduction(group))
	}
	var tallies []*tally
	for _, p := range s.players {
		tallies = append(tallies, &p.tally)
	}
	r.summarize(tallies, s.verbose)
	return r
}

func (s *suite) reportFields(r *report) {
	declared, reached := map[string]bool{}, map[string]bool{}
	for _, p := range s.players {
		for _, route := range p.routes {
			f := route[len(route)-1]
			declared[f.owner+"."+f.name] = true
			if p.reached[f] {
				reached[f.owner+"."+f.name] = true
			}
		}
		if s.verbose {
			r.say("%7d cases, %d disagree, %d fields reached: %s", p.tally.cases(), len(p.tally.failures), max(0, len(p.reached)-1), p.id)
		}
	}
	if s.verbose {
		r.say("fields not reached: %s", strings.Join(slices.DeleteFunc(sortedKeys(declared), func(name string) bool { return reached[name] }), " "))
	}
	r.say("%d kinds, %d of %d schema fields reached", len(s.players), len(reached), len(declared))
}

func (r *report) summarize(tallies []*tally, verbose bool) {
	total := newTally()
	for _, t := range tallies {
		addCounts(total.classes, t.classes)
		addCounts(total.workflows, t.workflows)
		addCounts(total.outcomes, t.outcomes)
		addCounts(total.places, t.places)
		total.crossChecks, total.planted = total.crossChecks+t.crossChecks, total.planted+t.planted
	}
	var workflows []string
	for _, name := range sortedKeys(total.workflows) {
		workflows = append(workflows, fmt.Sprintf("%s %d", name, total.workflows[name]))
	}
	r.say("\ncases by workflow: %s", strings.Join(workflows, ", "))
	r.say("%d faults planted for the judge; %d dry runs repeated with the kubectl program\n", total.planted, total.crossChecks)

	order, overCeiling := []class{agreed, explained, disagreed}, 0
	places := slices.SortedFunc(maps.Keys(total.places), func(a, b place) int { return strings.Compare(a.where, b.where) })
	for _, o := range slices.SortedFunc(maps.Keys(total.outcomes), func(a, b outcome) int {
		return cmp.Or(slices.Index(order, a.class)-slices.Index(order, b.class), strings.Compare(a.name, b.name))
	}) {
		note, over := "", false
		if o.class == explained {
			allowed := allowance(o, tallies)
			note = fmt.Sprintf(" (at most %d)", allowed)
			if over = total.outcomes[o] > allowed; over {
				note += " OVER ITS CEILING"
				overCeiling++
			}
		}
		r.say("%7d  %-9s  %s%s", total.outcomes[o], o.class, o.name, note)
		for _, p := range places {
			if p.outcome == o && (verbose || over) {
				r.say("%15d  %s", total.places[p], p.where)
			}
		}
	}
	r.say("\n%d cases: %d agreed, %d explained, %d disagreed; %d causes over their ceilings",
		total.cases(), total.classes[agreed], total.classes[explained], total.classes[disagreed], overCeiling)
	r.passed = total.classes[disagreed] == 0 && overCeiling == 0
}

func addCounts[K comparable](total, counts map[K]int) {
	for key, n := range counts {
		total[key] += n
	}
}

// groupByPlace puts the case with the shortest story first in each group.
func groupByPlace(failures []failure) [][]failure {
	groups := map[string][]failure{}
	for _, f := range failures {
		key := f.name + f.place(f.finding).where
		groups[key] = append(groups[key], f)
	}
	var sorted [][]failure
	for _, key := range sortedKeys(groups) {
		slices.SortStableFunc(groups[key], func(a, b failure) int { return len(a.Story) - len(b.Story) })
		sorted = append(sorted, groups[key])
	}
	return sorted
}

// reproduction shows the first case of a group, cut down to the value that
// holds the difference.
func reproduction(group []failure) string {
	f := group[0]
	text := fmt.Sprintf("%s (%d like it): %s\n  story: %s\n  %.700s", f.name, len(group), f.ID, f.Story, f.detail)
	if _, member := f.shapeAt(f.at); member != nil {
		text += fmt.Sprintf(" (%s.%s)", member.owner, member.name)
	}
	around := f.at[:max(0, len(f.at)-1)]
	for _, side := range []struct {
		name string
		obj  any
	}{{"desired", f.Desired}, {"last-applied", lastAppliedOf(f.Live)}, {"live", f.Live}, {"stored", f.Stored}} {
		if value := get[any](side.obj, around...); !isEmpty(value) {
			text += fmt.Sprintf("\n  %-12s %v: %.500s", side.name, around, encode(shallow(clone(value), f.at[len(around):])))
		}
	}
	return text
}

// shallow abridges the large members of a map, other than the one that differs.
func shallow(value any, differing path) any {
	members, _ := value.(object)
	for key, member := range members {
		if len(differing) > 0 && key != differing[0] && len(encode(member)) > 60 {
			members[key] = "..."
		}
	}
	return value
}
