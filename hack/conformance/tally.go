package main

import (
	"fmt"
	"regexp"
)

// tally holds what one kind's cases showed.
type tally struct {
	classes   map[class]int
	workflows map[string]int
	outcomes  map[outcome]int
	// places counts, for the outcomes that are not agreement, where they arose.
	places      map[place]int
	failures    []failure
	kept        []exchange // only for -save
	recordable  []*trial   // only for -record
	crossChecks int
	planted     int
}

type failure struct {
	*trial
	finding
}

func newTally() tally {
	return tally{classes: map[class]int{}, workflows: map[string]int{}, outcomes: map[outcome]int{}, places: map[place]int{}}
}

func (t *tally) cases() int { return t.classes[agreed] + t.classes[explained] + t.classes[disagreed] }

func (t *tally) add(c *trial, v verdict) {
	t.classes[v.class()]++
	t.workflows[c.Workflow]++
	for _, f := range v {
		t.outcomes[f.outcome]++
		if f.class != agreed {
			t.places[c.place(f)]++
		}
	}
	if v.class() == disagreed {
		t.failures = append(t.failures, failure{c, v[0]})
	}
}

type place struct {
	outcome outcome
	where   string
}

var particulars = regexp.MustCompile(`(?s)"[^"]*"|[0-9]+|\{.*\}|\n.*`)

// place leaves out what varies between cases with one cause.
func (c *trial) place(f finding) place {
	if c.Refusal != nil || f.at == nil || f.outcome == judgeFooled {
		return place{f.outcome, fmt.Sprintf("%.200s", particulars.ReplaceAllString(f.detail, "_"))}
	}
	return place{f.outcome, f.at[max(0, len(f.at)-3):].general()}
}

// slack is about the cases of one history, which often share a cause. Without it
// a small run would break a ceiling by chance.
const slack = 10

// allowance returns how many cases a cause may explain: its ceiling, as a share of
// the cases of the kinds in which it arose.
func allowance(o outcome, tallies []*tally) int {
	cases := 0
	for _, t := range tallies {
		if t.outcomes[o] > 0 {
			cases += t.cases()
		}
	}
	return slack + int(o.ceiling*float64(cases)/100)
}
