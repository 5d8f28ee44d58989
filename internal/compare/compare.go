// Package compare finds the differences between two trees that passed canon.Check, under
// rules. It also masks or simplifies one tree by the same rules.
package compare

import (
	"slices"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Config is how one pair is compared.
type Config struct {
	Type        *catalog.Type
	Rules       rules.Active
	Managers    []ownership.Entry
	ShowSecrets bool
	// Record is nil if nothing is known of who made a difference.
	Record Record
	// BeforeIsStored says that the first side came from a server.
	BeforeIsStored bool
	// NullIsAbsent is for a kind with no schema: most CRDs drop a null.
	NullIsAbsent bool
	// Encrypted says that a side may hold SOPS values.
	Encrypted bool
	// Explain asks for the dismissed differences as well.
	Explain bool
	// PathsOnly leaves the values out of each difference.
	PathsOnly bool
	// Literal asks for every difference as written, down to single values.
	Literal bool
}

// Op is what a difference does. The values are those of diff.Op.
type Op string

// The operations.
const (
	Add     Op = "add"
	Remove  Op = "remove"
	Replace Op = "replace"
	Reorder Op = "reorder"
)

// Difference is one place where the sides differ. From and To are masked copies.
type Difference struct {
	Op        Op
	Path      paths.Path
	From, To  any
	Masked    bool
	Immutable bool
	Manager   string
	Excuse    Excuse
	Rule      *rules.Rule
}

// Outcome is what a comparison found, in the order of keys and items.
type Outcome struct {
	Changes   []Difference
	Dismissed []Difference
	// Reordered holds the sets whose order differs, unless they are in Dismissed.
	Reordered []paths.Path
	// Unexplained holds those of Reordered whose order may matter and may be the author's.
	Unexplained []paths.Path
	// Misfits holds the values that do not fit the type that a rule gives them.
	// They were compared as written.
	Misfits []canon.Finding
	// Unknowns holds the places that could not be compared, and the unknown values in Changes.
	Unknowns Unknowns
}

// Compare compares before with after.
func (c *Config) Compare(before, after tree.Map) Outcome {
	if tree.SameMap(before, after) {
		return Outcome{}
	}
	_, outcome := c.walk(side{before, absent}, side{after, absent}, false)
	return outcome
}

// Target returns stored with only the changes that count applied. stored is before as
// the server holds it, without the defaults of newer releases.
func (c *Config) Target(before, stored, after tree.Map) tree.Map {
	target, _ := c.walk(side{before, stored}, side{after, after}, true)
	return tree.GetMap(target)
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

func (c *Config) walk(before, after side, builds bool) (target any, outcome Outcome) {
	w := walkers.Get().(*walker)
	w.Config, w.after, w.builds = *c, after.value, builds
	at := c.root()
	at.claims = ownership.ClaimsOf(c.Managers)
	target, _ = w.object(before, after, at)
	outcome = w.Outcome
	*w = walker{path: w.path[:0]}
	walkers.Put(w)
	return target, outcome
}

// absent stands for the value of a key or item that is not there.
var absent any = absence{}

type absence struct{}

// side is a value as it is compared, and as it is or would be stored.
type side struct {
	value, stored any
}

var nothing = side{absent, absent}

func (s side) field(key string) side { return side{lookup(s.value, key), lookup(s.stored, key)} }

func lookup(m any, key string) any {
	if v, ok := tree.GetMap(m)[key]; ok {
		return v
	}
	return absent
}

type walker struct {
	Config
	Outcome
	path  paths.Path
	after any // the root of the after side
	// manifests caches Record.Written.
	manifests    [2]tree.Map
	hasManifests bool
	// builds makes the walk return Target's result, which copies each changed map.
	builds bool
	// spent and wholeAt are the state of the budget for long paths.
	spent, wholeAt int
}

// value compares two values that are not tree.Same. If a difference counts, it returns
// what to store in place of before, and true.
func (w *walker) value(before, after side, at place) (target any, changed bool) {
	if excuse, rule := w.ruleExcuse(before.value, after.value, at); excuse != Counts {
		w.dismiss(before.value, after.value, at, excuse, rule)
		return nil, false
	}
	if why := w.whyIncomparable(before.value, after.value, at); why != "" {
		w.Unknowns.add(w.path, why)
		w.dismiss(before.value, after.value, at, Unknown, nil)
		return nil, false
	}
	if directive := at.rules.At(rules.Retype); directive != nil {
		before, after, at = w.retyped(before, after, at, directive)
	}
	// The server checks a transition rule only where both sides have a value.
	at.immutable = at.immutable || (at.typ.Immutable && before.value != absent && after.value != absent)

	first := len(w.Changes)
	switch lone := loneValue(before, after); {
	case bothAre[tree.Map](before, after),
		isFilled[tree.Map](lone) && w.looksInside(lone, at, at.typ.Form == catalog.Map || w.Literal || at.secrecy == object.Secret):
		target, changed = w.object(before, after, at)
		w.asWhole(first, before, after, at)
		return target, changed
	case bothAre[[]any](before, after), isFilled[[]any](lone) && w.looksInside(lone, at, len(at.typ.Keys) > 0):
		target, changed = w.list(before, after, at)
		w.asWhole(first, before, after, at)
		return target, changed
	case tree.Same(before.value, after.value) || (before.value == absent && after.value == absent):
		return nil, false
	}
	if excuse, rule := w.valueExcuse(before.value, after.value, at); excuse != Counts {
		w.dismiss(before.value, after.value, at, excuse, rule)
		return nil, false
	}
	w.Changes = append(w.Changes, w.difference(before.value, after.value, at))
	w.findUnknown(after.value, w.path, &w.Unknowns)
	return after.stored, true
}

func bothAre[T any](before, after side) bool {
	_, first := before.value.(T)
	_, second := after.value.(T)
	return first && second
}

// loneValue returns the value of one side if the other is absent, and otherwise nil.
func loneValue(before, after side) any {
	switch absent {
	case before.value:
		return after.value
	case after.value:
		return before.value
	}
	return nil
}

func isFilled[T any](v any) bool {
	_, isT := v.(T)
	return isT && !tree.IsZero(v)
}

// looksInside reports whether an added or removed value is reported part by part: its
// parts have names, or a rule may dismiss some. A list item is reported whole.
func (w *walker) looksInside(v any, at place, partsHaveNames bool) bool {
	if w.atItem() {
		return false
	}
	return partsHaveNames || at.rules.ReachesInto(v) ||
		slices.ContainsFunc(at.claims.All, func(claim ownership.Claim) bool { return w.Rules.ForManager(claim.Manager, false) != nil })
}

func (w *walker) atItem() bool { return w.path[len(w.path)-1].IsItem }

func (w *walker) object(before, after side, at place) (target any, changed bool) {
	old, next := tree.GetMap(before.value), tree.GetMap(after.value)
	var buffer [8]string
	keys, shared := buffer[:0], 0
	for key, v := range old {
		other, found := next[key]
		if found {
			shared++
		}
		if !found || !tree.Same(v, other) {
			keys = append(keys, key)
		}
	}
	if shared < len(next) {
		for key := range next {
			if _, found := old[key]; !found {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)

	edit := tree.Edit{Map: tree.GetMap(before.stored)}
	for _, key := range keys {
		w.path = append(w.path, paths.Field(key))
		child, differs := w.value(before.field(key), after.field(key), at.field(key, old, next))
		w.path = w.path[:len(w.path)-1]
		switch changed = changed || differs; {
		case !differs || !w.builds:
		case child == absent:
			edit.Delete(key)
		default:
			edit.Set(key, child)
		}
	}
	if after.stored == absent && len(edit.Map) == 0 {
		return absent, changed
	}
	return edit.Map, changed
}

func (w *walker) retyped(before, after side, at place, directive *rules.Directive) (side, side, place) {
	old, oldType, oldErr := retype(before.value, directive.Type)
	next, nextType, nextErr := retype(after.value, directive.Type)
	if oldErr != nil || nextErr != nil || (old != absent && next != absent && oldType.Form != nextType.Form) {
		if path := w.keepPath(); path != nil {
			w.Misfits = append(w.Misfits, canon.Finding{Problem: canon.Invalid, Path: path, Cause: directive.Misfit()})
		}
		return before, after, at
	}
	if !w.Literal {
		w.dismiss(before.value, after.value, at, Retyped, directive.Rule)
	}
	at.immutable = at.immutable || (at.typ.Immutable && old != absent && next != absent)
	if at.typ = nextType; next == absent {
		at.typ = oldType
	}
	if w.Literal {
		return before, after, at // the type still says which lists are sets
	}
	return side{old, before.stored}, side{next, after.stored}, at
}

func (w *walker) difference(before, after any, at place) Difference {
	d := Difference{Op: Replace, Path: w.keepPath(), Immutable: at.immutable}
	switch {
	case before == absent:
		d.Op = Add
	case after == absent:
		d.Op = Remove
	}
	if d.Manager = at.claims.Managers(); w.PathsOnly || d.Path == nil {
		return d
	}
	var fromMasked, toMasked bool
	d.From, fromMasked = w.shown(before, paths.Before, at)
	d.To, toMasked = w.shown(after, paths.After, at)
	d.Masked = fromMasked || toMasked
	return d
}

func (w *walker) dismiss(before, after any, at place, excuse Excuse, rule *rules.Rule) {
	if w.Explain && !tree.Equal(before, after) {
		w.excuse(w.difference(before, after, at), excuse, rule)
	}
}

func (w *walker) excuse(d Difference, excuse Excuse, rule *rules.Rule) {
	if d.Excuse, d.Rule = excuse, rule; d.Path != nil {
		w.Dismissed = append(w.Dismissed, d)
	}
}
