package main

import (
	"errors"
	"reflect"
	"slices"

	"github.com/livediff/livediff/diff"
)

// A run also tries its own judge: it spoils a prediction that has passed, and
// the judge must then find fault with it.

var judgeFooled = fault("the judge passes a planted fault")

// plant spoils a copy of a prediction, and reports whether the case lets it.
// Where there are several places, n picks one.
type plant struct {
	name  string
	spoil func(c *trial, p *prediction, n int) bool
}

var plants = []plant{
	{"a panic", func(_ *trial, p *prediction, _ int) bool {
		p.err = errors.New("panic: planted")
		return true
	}},
	{"a false refusal", func(c *trial, p *prediction, _ int) bool {
		p.refusals = []foreseen{{path{"spec"}, "planted"}}
		return c.Refusal == nil
	}},
	{"the other status", func(c *trial, p *prediction, _ int) bool {
		p.status = map[diff.Status]diff.Status{diff.InSync: diff.OutOfSync, diff.OutOfSync: diff.InSync}[p.status]
		return c.Refusal == nil && c.Live != nil
	}},
	{"an invented field", inObjects(func(obj object, at path) { set(obj, at[:len(at)-1].with("invented"), "planted") })},
	{"a wrong value", inObjects(func(obj object, at path) { set(obj, at, "planted") })},
	{"a lost field", inObjects(remove)},
	{"a missed prune", func(c *trial, p *prediction, n int) bool {
		if c.Refusal != nil || c.Live == nil || c.workflow.has(replaces) && get[any](c.Live, "metadata", "managedFields") == nil {
			return false
		}
		pruned := slices.DeleteFunc(differences(nil, c.content(c.Live), c.content(c.Stored)), func(d difference) bool {
			return d.from == nil || d.to != nil || get[any](p.applied, d.at...) != nil || get[object](p.applied, d.at[:len(d.at)-1]...) == nil
		})
		if len(pruned) == 0 {
			return false
		}
		d := pruned[n%len(pruned)]
		p.edit(func(obj object) { set(obj, d.at, d.from) })
		return true
	}},
	{"a wrong manager", func(c *trial, p *prediction, _ int) bool {
		if c.Refusal != nil {
			return false
		}
		p.applied = clone(p.applied)
		entry := object{"manager": "planted", "operation": "Update", "fieldsV1": object{"f:spec": object{}}}
		set(p.applied, path{"metadata", "managedFields"}, append(get[[]any](p.applied, "metadata", "managedFields"), entry))
		return true
	}},
}

// inObjects spoils a member that livediff had right.
func inObjects(spoil func(obj object, at path)) func(*trial, *prediction, int) bool {
	return func(c *trial, p *prediction, n int) bool {
		if c.Refusal != nil {
			return false
		}
		stored := c.content(c.Stored)
		right := slices.DeleteFunc(leaves(nil, stored), func(at path) bool {
			_, isMember := at[len(at)-1].(string)
			value := get[any](stored, at...)
			// These two the judge cannot know: see fromClock and losesDataSource.
			unknowable := isStamp(at) || slices.Contains(at, any("dataSourceRef"))
			return !isMember || value == nil || unknowable || !reflect.DeepEqual(value, get[any](p.applied, at...))
		})
		at := right[n%len(right)]
		p.edit(func(obj object) { spoil(obj, at) })
		return true
	}
}

// edit changes a copy of each of the prediction's objects alike.
func (p *prediction) edit(change func(object)) {
	for _, obj := range []*object{&p.predicted, &p.patched, &p.applied} {
		if *obj != nil {
			*obj = clone(*obj)
			change(*obj)
		}
	}
}

// tryJudge plants every fault in an explained case, and one in an agreed case. It
// returns how many it planted, and the verdict unless the judge was fooled.
func (c *trial) tryJudge(p prediction, v verdict, n int) (int, verdict) {
	planted := 0
	for i, plant := range plants {
		spoiled := p
		// With a refusal that is excused, there is no object to spoil.
		if v.class() == disagreed || v[0].outcome == dryRunNodePort || v.class() == agreed && i != n%len(plants) || !plant.spoil(c, &spoiled, n/len(plants)) {
			continue
		}
		planted++
		if passed := c.judge(spoiled); passed.class() != disagreed {
			return planted, verdict{{judgeFooled, passed[0].at, plant.name + " passes as: " + passed[0].name}}
		}
	}
	return planted, v
}
