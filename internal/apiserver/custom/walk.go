package custom

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/openapi"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// walker checks an object against a schema, and collects its CEL rules in sites.
type walker struct {
	Request
	Verdict
	path  paths.Path
	sites []ruleSite
}

func (w *walker) refuseAt(path paths.Path, reason validate.Reason, message string) {
	w.Refusals = append(w.Refusals, validate.Refusal{Path: path, Reason: reason, Message: message})
}

// refuse records a refusal at the current place, or at the steps below it.
func (w *walker) refuse(reason validate.Reason, message string, below ...paths.Step) {
	w.refuseAt(slices.Concat(w.path, below), reason, message)
}

func (w *walker) skip(path paths.Path, message string) {
	w.Unchecked = append(w.Unchecked, Unchecked{slices.Clone(path), message})
}

func (w *walker) walk(p place, s *openapi.Schema) {
	if tree.IsUnknown(p.value) {
		return
	}
	p.held = p.held || p.old != nil && tree.Equal(p.value, p.old)
	if p.held && p.old == nil {
		// Without an old value, no transition rule applies below.
		return
	}
	if !p.held && !w.checkValue(p.value, s) || p.value == nil {
		return
	}
	if len(s.Rules) > 0 && p.schema != nil {
		w.sites = append(w.sites, ruleSite{p, slices.Clone(w.path), s.Rules})
	}
	for _, branch := range s.AllOf {
		w.walk(p, branch)
	}
	if !p.held {
		w.checkAlternatives(p.value, s)
	}
	switch v := p.value.(type) {
	case tree.Map:
		w.walkMap(v, p, s)
	case []any:
		w.walkList(v, p, s)
	}
}

func (w *walker) descend(step paths.Step, p place, s *openapi.Schema) {
	w.path = append(w.path, step)
	w.walk(p, s)
	w.path = w.path[:len(w.path)-1]
}

func (w *walker) walkMap(m tree.Map, p place, s *openapi.Schema) {
	old, _ := p.old.(tree.Map)
	for _, key := range tree.SortedKeys(m) {
		constraints := s.Child(key)
		if constraints == nil {
			continue
		}
		was, had := old[key]
		child := place{value: m[key], old: was, held: p.held || had && was == nil && m[key] == nil}
		if p.schema != nil {
			child.schema = p.schema.Child(key)
		}
		w.descend(paths.Field(key), child, constraints)
	}
}

func (w *walker) walkList(items []any, p place, s *openapi.Schema) {
	if s.Items == nil {
		return
	}
	var keys []string
	var itemSchema *openapi.Schema
	if p.schema != nil {
		keys, itemSchema = p.schema.Keys, p.schema.Items
	}
	old := map[string]any{}
	for _, item := range slices.Backward(tree.GetList(p.old)) {
		old[openapi.Identity(item, keys)] = item
	}
	for i, item := range items {
		child := place{value: item, held: p.held, schema: itemSchema}
		if len(old) > 0 {
			// Only the items of a map list have an old value.
			if was, had := old[openapi.Identity(item, keys)]; keys != nil {
				child.old = was
			} else if had {
				child.held = true
			}
		}
		w.descend(paths.Item(i), child, s.Items)
	}
}

func (w *walker) checkAlternatives(v any, s *openapi.Schema) {
	var problems []string
	if matches, why := try(v, s.AnyOf); len(s.AnyOf) > 0 && matches == 0 {
		problems = append(problems, "must meet at least one of these: "+why)
	}
	switch matches, why := try(v, s.OneOf); {
	case len(s.OneOf) > 0 && matches == 0:
		problems = append(problems, "must meet exactly one of these: "+why)
	case matches > 1:
		problems = append(problems, "meets several alternatives of the CRD's oneOf, and may meet only one"+presentOf(v, s.OneOf...))
	}
	if s.Not != nil {
		if matches, _ := try(v, []*openapi.Schema{s.Not}); matches > 0 {
			problems = append(problems, "has a form that the CRD forbids"+presentOf(v, s.Not))
		}
	}
	if len(problems) > 0 && !tree.HoldsPlaceholder(v) {
		w.refuse(validate.Invalid, problems[0])
	}
}

// maxQuoted bounds the alternatives that one message lists.
const maxQuoted = 20

// try counts the branches that v meets, and says why it fails the others.
func try(v any, branches []*openapi.Schema) (matches int, why string) {
	var reasons []string
	for _, branch := range branches {
		refusals := violations(v, branch)
		if len(refusals) == 0 {
			matches++
			continue
		}
		first := refusals[0]
		reason := first.Message
		if len(first.Path) > 0 {
			reason = strings.TrimPrefix(first.Path.String(), ".") + " " + reason
		}
		if len(reasons) < maxQuoted && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return matches, strings.Join(reasons, "; ")
}

// presentOf lists the fields of v that the branches require, which is how CRDs
// write fields that exclude each other.
func presentOf(v any, branches ...*openapi.Schema) string {
	var names []string
	for _, branch := range branches {
		for _, name := range branch.Required {
			if len(names) < maxQuoted && tree.Get(v, name) != nil && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if names == nil {
		return ""
	}
	return ": it sets " + strings.Join(names, " and ")
}
