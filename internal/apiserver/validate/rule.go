package validate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

// A rule refuses what is wrong at a place. This file has the rules for structs
// and lists, and value.go those for single values.
type rule interface{ apply(*place) }

// check is a rule written as a function.
type check func(*place)

func (c check) apply(p *place) { c(p) }

// all applies each of its rules.
type all []rule

func (rules all) apply(p *place) {
	for _, r := range rules {
		r.apply(p)
	}
}

// fields applies each rule to its field, if that is set.
type fields map[string]rule

func (f fields) apply(p *place) {
	content := tree.GetMap(p.value)
	for key, r := range f {
		if value := content[key]; value != nil && (value != "" || p.has(key)) {
			r.apply(p.child(key, value))
		}
	}
}

// each applies rules to the items of a list, or to the values of a map.
func each(rules ...rule) rule { return eachPart(rules) }

type eachPart []rule

func (rules eachPart) apply(p *place) {
	for item := range p.items() {
		all(rules).apply(item)
	}
	for entry := range p.entries() {
		all(rules).apply(entry)
	}
}

// required names fields that must be set.
type required []string

func (names required) apply(p *place) {
	for _, name := range names {
		if !p.has(name) {
			p.at(name).refuse(Required, "is required")
		}
	}
}

// forbidden names fields that must not be set.
type forbidden []string

func (names forbidden) apply(p *place) {
	for _, name := range names {
		if p.has(name) {
			p.at(name).refuse(Forbidden, "must not be set")
		}
	}
}

// noEmpty names fields in which the server tells an empty list or map from none, and refuses it.
type noEmpty []string

func (names noEmpty) apply(p *place) {
	sent := tree.GetMap(p.in(p.Sent))
	for _, name := range names {
		if tree.IsContainer(sent[name]) && tree.IsZero(sent[name]) {
			p.at(name).refuse(Invalid, "must not be empty: leave the field out")
		}
	}
}

// atMostOne names fields that exclude each other.
type atMostOne []string

func (names atMostOne) apply(p *place) {
	first := ""
	for _, name := range names {
		switch {
		case !p.has(name):
		case first == "":
			first = name
		default:
			p.at(name).refuse(Forbidden, "must not be set together with "+first)
		}
	}
}

// atLeastOne names fields that must not all be unset. An undeclared field may
// be a newer choice, so it counts.
type atLeastOne []string

func (names atLeastOne) apply(p *place) {
	if !slices.ContainsFunc(names, func(name string) bool { return p.has(name) }) && !p.hasUndeclared() {
		p.refuse(Required, "must have "+alternatives(names))
	}
}

func exactlyOne(names ...string) rule { return all{atLeastOne(names), atMostOne(names)} }

// union is for a struct whose discriminator says which other field it has.
// members maps the values to those fields, or to "" for none.
func union(discriminator string, members map[string]string) rule {
	var values enum
	rules := all{required{discriminator}}
	for value, member := range members {
		values = append(values, value)
		if member != "" {
			rules = append(rules, when(discriminator, value, required{member}), unless(discriminator, value, forbidden{member}))
		}
	}
	slices.Sort(values)
	return append(rules, fields{discriminator: values})
}

// provided applies rules where a condition holds, and adds it to their messages.
func provided(holds func(*place) bool, condition string, rules ...rule) check {
	return func(p *place) {
		if !holds(p) {
			return
		}
		mark := len(p.refusals)
		all(rules).apply(p)
		for i := range p.refusals[mark:] {
			message, advice, hasAdvice := strings.Cut(p.refusals[mark+i].Message, adviceMark)
			if message += " " + condition; hasAdvice {
				message += adviceMark + advice
			}
			p.refusals[mark+i].Message = message
		}
	}
}

// always applies rules, and adds some words to their messages.
func always(words string, rules ...rule) check {
	return provided(func(*place) bool { return true }, words, rules...)
}

// when applies rules if a field has a value.
func when(field string, value any, rules ...rule) check {
	return provided(func(p *place) bool { return p.get(field) == value }, fmt.Sprint("when ", field, " is ", value), rules...)
}

// unless applies rules if a field lacks a value.
func unless(field string, value any, rules ...rule) check {
	return provided(func(p *place) bool { return p.get(field) != value }, fmt.Sprint("unless ", field, " is ", value), rules...)
}

// with applies rules if a field is set.
func with(field string, rules ...rule) check {
	return provided(func(p *place) bool { return p.has(field) }, "when "+field+" is set", rules...)
}

// without applies rules if a field is not set.
func without(field string, rules ...rule) check {
	return provided(func(p *place) bool { return !p.has(field) }, "when "+field+" is not set", rules...)
}

// onlyIf applies rules where a condition holds.
func onlyIf(holds func(*place) bool, rules ...rule) check {
	return func(p *place) {
		if holds(p) {
			all(rules).apply(p)
		}
	}
}

// onCreate applies rules that an update is spared.
func onCreate(rules ...rule) check {
	return onlyIf(func(p *place) bool { return p.Old == nil }, rules...)
}

// since applies rules that came with a release, if the server is known to have reached it.
func since(minor int, rules ...rule) check {
	return provided(func(p *place) bool { return p.Release.Since(minor) }, fmt.Sprintf("(since Kubernetes 1.%d)", minor), rules...)
}

// before applies rules that a release dropped, if the server is known to be older.
func before(minor int, rules ...rule) check {
	return provided(func(p *place) bool { return p.Release.Before(minor) }, fmt.Sprintf("(before Kubernetes 1.%d)", minor), rules...)
}

// ifOn applies rules if a feature gate is known to be on.
func ifOn(gate *release.Gate, rules ...rule) check {
	return provided(func(p *place) bool { return p.Release.Has(gate) }, "(the feature gate "+gate.Name+" is on)", rules...)
}

// ifOff applies rules if a feature gate is known to be off.
func ifOff(gate *release.Gate, rules ...rule) check {
	return provided(func(p *place) bool { return p.Release.Lacks(gate) }, "(the feature gate "+gate.Name+" is off)", rules...)
}

// gated applies the rules for fields that a server stores only with a feature gate, if that is known to be on.
func gated(gate *release.Gate, rules ...rule) check {
	return onlyIf(func(p *place) bool { return p.Release.Has(gate) }, rules...)
}

// notAbove refuses a number or quantity that exceeds another field's.
func notAbove(field, bound string) check {
	return func(p *place) {
		if p.has(field) && p.at(field).exceeds(p.at(bound)) {
			p.at(field).refuse(Invalid, "must not exceed "+bound)
		}
	}
}

// unique refuses a list's items that repeat an earlier one's values of these
// fields or, with none, its whole value.
type unique []string

func (keys unique) apply(p *place) { keys.applyExcept(p, nil) }

// applyExcept leaves out the items that isSpared, which may be nil, picks.
func (keys unique) applyExcept(list *place, isSpared func(item *place) bool) {
	if len(list.list()) < 2 {
		return
	}
	seen := distinct{}
	for item := range list.items() {
		if isSpared == nil || !isSpared(item) {
			seen.add(item, keys...)
		}
	}
}

// except is unique among the items that isSpared does not pick.
func (keys unique) except(isSpared func(item *place) bool) check {
	return func(list *place) { keys.applyExcept(list, isSpared) }
}

// ifSet is unique among the items that have the first of the fields.
func (keys unique) ifSet() check {
	return keys.except(func(item *place) bool { return !item.has(keys[0]) })
}

// distinct holds the identities of items that must differ.
type distinct map[any]bool

func (seen distinct) add(item *place, keys ...string) {
	switch identity := identityOf(item.value, keys); {
	case !seen[identity]:
		seen[identity] = true
	case len(keys) == 0:
		item.refuse(Duplicate, "repeats an earlier item")
	default:
		item.at(keys[0]).refuse(Duplicate, "an earlier item has the same "+strings.Join(keys, " and "))
	}
}

// identityOf returns a key for an item's values of these fields or, with none, for its whole value.
func identityOf(item any, keys []string) any {
	if len(keys) > 1 {
		return [2]any{identityOf(item, keys[:1]), identityOf(item, keys[1:])}
	}
	value := tree.Get(item, keys...)
	if tree.IsContainer(value) {
		return [1]string{string(tree.AppendJSON(nil, value))} // in an array, so that it equals no string
	}
	return value
}

// maxItems bounds a list or a map.
type maxItems int

func (limit maxItems) apply(p *place) {
	if max(len(p.list()), len(tree.GetMap(p.value))) > int(limit) {
		p.refuse(TooLarge, fmt.Sprintf("may have at most %d items", limit))
	}
}

// alone is a value that leaves no room for others in its list.
type alone string

func (value alone) apply(p *place) {
	if items := p.list(); len(items) > 1 && slices.Contains(items, any(string(value))) {
		p.refuse(Invalid, fmt.Sprintf("must have no other item beside %q", string(value)))
	}
}

// alternatives returns "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
