package main

import (
	"reflect"
	"slices"
	"strings"
)

// The ways in which Apply's managedFields are known to fall short.
var (
	listHolder   = cause(4, "who holds an atomic list that is empty, or stays the same")
	noneRecorded = cause(60, "no managedFields for a ServiceAccount with a nameless secret")
)

// judgeRecords compares what the two objects remember of their writers.
func (c *trial) judgeRecords(applied object) (findings []finding) {
	for _, d := range differences(path{"last-applied"}, lastAppliedOf(c.Stored), lastAppliedOf(applied)) {
		findings = append(findings, finding{wrongRecord, d.at, d.describe("the server", "Apply")})
	}
	theirs, ours := holdings(c.Stored), holdings(applied)
	for _, side := range []struct {
		name        string
		held, other map[string]path
	}{{"the server", theirs, ours}, {"Apply", ours, theirs}} {
		for _, key := range sortedKeys(side.held) {
			if at := side.held[key]; side.other[key] == nil {
				findings = append(findings, finding{c.explainHolding(at, side.name == "Apply"), at, "only " + side.name + " has " + key})
			}
		}
	}
	return findings
}

// lastAppliedOf returns the text itself if it is no object.
func lastAppliedOf(obj object) any {
	text := get[any](obj, lastApplied...)
	if record, err := decode([]byte(get[string](text))); err == nil {
		return record
	}
	return text
}

// holdings returns each field that a manager holds, as its entry's name followed by
// the keys of fieldsV1.
func holdings(obj object) map[string]path {
	found := map[string]path{}
	var visit func(at path, fields object)
	visit = func(at path, fields object) {
		if len(fields) == 0 || fields["."] != nil {
			found[at.String()] = at
		}
		for key, inner := range fields {
			if key != "." {
				visit(at.with(key), get[object](inner))
			}
		}
	}
	for _, entry := range get[[]any](obj, "metadata", "managedFields") {
		// The server's own controllers write a status at a time of their choosing.
		if manager := get[string](entry, "manager"); manager != "kube-apiserver" {
			name := strings.Join([]string{manager, get[string](entry, "operation"), get[string](entry, "apiVersion"), get[string](entry, "subresource")}, " ")
			visit(path{strings.TrimSpace(name)}, get[object](entry, "fieldsV1"))
		}
	}
	return found
}

// explainHolding returns the outcome for a field that a manager holds on one side only.
func (c *trial) explainHolding(at path, onlyOurs bool) outcome {
	keys := at[1:]
	name := strings.TrimPrefix(get[string](at[len(at)-1]), "f:")
	stored := valueHeld(c.Stored, keys)
	s, gated := c.root, false
	away := gatedAway(c.root, c.Desired, c.Stored)
	for _, key := range keys {
		var step any = 0
		if member, isMember := strings.CutPrefix(get[string](key), "f:"); isMember && s != nil {
			step, gated = member, gated || away[s.fields[member]]
		}
		if s != nil {
			s = s.child(step)
		}
	}
	switch {
	case onlyOurs && gated:
		// A closed gate also turns off the defaults inside its field.
		return droppedByGate
	case len(away) > 0 && strings.HasPrefix(get[string](at[0]), fluxManager) && reflect.DeepEqual(c.Live, c.Stored):
		// With the field dropped from its dry run, Flux has found nothing to write.
		return droppedByGate
	case onlyOurs && slices.ContainsFunc(keys, func(key any) bool { return c.minor <= laterDefaults[strings.TrimPrefix(get[string](key), "f:")] }):
		return laterDefault
	case !onlyOurs && name == "timeAdded":
		return clock
	case s != nil && s.items != nil && c.isAtomic(keys) && sameButForStamps(valueHeld(c.Live, keys), stored):
		// The server assigns managers before it drops, defaults and stamps what is in the list.
		return listHolder
	case onlyOurs && s != nil && c.Kind == "v1/ServiceAccount" && get[any](c.Stored, "metadata", "managedFields") == nil &&
		slices.ContainsFunc(get[[]any](c.Stored, "secrets"), func(secret any) bool { return get[string](secret, "name") == "" }):
		return noneRecorded
	}
	if why, known := c.heldOtherwiseSince(at, onlyOurs); known {
		return why
	}
	return wrongRecord
}

// isAtomic holds unless the server's managedFields show that it tracks the list's items.
func (c *trial) isAtomic(keys path) bool {
	for _, at := range holdings(c.Stored) {
		if len(at) > 1+len(keys) && slices.Equal(at[1:1+len(keys)], keys) {
			return false
		}
	}
	return true
}

func sameButForStamps(live, stored any) bool {
	return isEmpty(stored) || !slices.ContainsFunc(differences(path{"list"}, live, stored), func(d difference) bool { return !isStamp(d.at) })
}

// valueHeld follows the keys of fieldsV1 to a value. It is nil for an item of a set.
func valueHeld(value any, keys path) any {
	for _, key := range keys {
		form, text, _ := strings.Cut(get[string](key), ":")
		if form == "f" {
			value = get[any](value, text)
			continue
		}
		identity, _ := decode([]byte(text)) // nil for an item of a set
		items := get[[]any](value)
		i := slices.IndexFunc(items, func(item any) bool {
			return identity != nil && !slices.ContainsFunc(sortedKeys(identity), func(name string) bool {
				return !reflect.DeepEqual(identity[name], get[any](item, name))
			})
		})
		if i < 0 {
			return nil
		}
		value = items[i]
	}
	return value
}
