package deployer

import (
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/fluxcd/pkg/envsubst/parse"
	yaml "go.yaml.in/yaml/v2"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// maxSubstitutionCost bounds the bytes that one manifest's expressions may write or
// search. Nested replacements multiply them.
const maxSubstitutionCost = 64 << 20

// substitution is one manifest's pass through postBuild. Flux writes the manifest as
// YAML, substitutes in that text, and reads it again. So the author's quotes are lost:
// "${PORT}" gives a number. Each string takes that trip alone here, so that what cannot
// be known stays in its field.
type substitution struct {
	*fluxVariables
	// hidesNames says that the text is a Secret's, where ${x} may be part of a password.
	hidesNames bool

	cost     float64
	refusals []apiserver.Refusal
	// secretPaths holds the places of the values that come from a Secret, as a rule names them.
	secretPaths []string
	// unknownKey is the first map that has a key which is not known.
	unknownKey compare.Unknowns
}

func hasExpression(text string) bool { return strings.Contains(text, "${") }

func isRewritten(text string) bool { return hasExpression(text) || strings.Contains(text, "$$") }

func (s *substitution) value(v any, path paths.Path) any {
	switch v := v.(type) {
	case tree.Map:
		return s.fields(v, path)
	case []any:
		return tree.MapItems(v, func(i int, item any) any {
			step := paths.Item(i)
			if name := tree.GetString(item, "name"); name != "" && !isRewritten(name) {
				step.Filter = []paths.Term{{Key: "name", Value: name}}
			}
			return s.value(item, append(path, step))
		})
	case string:
		if isRewritten(v) {
			return s.text(v, path)
		}
	}
	return v
}

func (s *substitution) fields(m tree.Map, path paths.Path) tree.Map {
	edit := tree.Edit{Map: m}
	for _, key := range tree.SortedKeys(m) {
		name := key
		if isRewritten(key) {
			name = s.key(key, path)
			edit.Delete(key)
		}
		if changed := s.value(m[key], append(path, paths.Field(name))); name != key || !tree.Same(changed, m[key]) {
			edit.Set(name, changed)
		}
	}
	return edit.Map
}

func (s *substitution) key(key string, parent paths.Path) string {
	result, found := s.evaluate(tree.Map{key: true}, parent)
	if found.isSecret && found.unknown == "" {
		found.unknown = "a key comes from a Secret, and cannot be shown"
	}
	if keys := tree.SortedKeys(tree.GetMap(result)); len(keys) == 1 && found.unknown == "" {
		return keys[0]
	}
	if s.unknownKey.Count == 0 && found.unknown != "" {
		s.unknownKey = compare.Unknowns{Count: 1, Path: append(paths.Path(nil), parent...), Why: found.unknown}
	}
	return key
}

func (s *substitution) text(text string, path paths.Path) any {
	// "a: b" is a map as a list's item, and no YAML as a field's value.
	var holder any = tree.Map{"v": text}
	inner := paths.Of("v")
	if len(path) > 0 && path[len(path)-1].IsItem {
		holder, inner = []any{text}, paths.Path{paths.Item(0)}
	}
	result, found := s.evaluate(holder, path)
	if found.isSecret {
		s.secretPaths = append(s.secretPaths, atAnyIndex(path))
	}
	if found.unknown != "" {
		return tree.Unknown(found.unknown)
	}
	return inner.Get(result, paths.After)
}

// atAnyIndex writes a path that also finds the live object's item, wherever that stands.
func atAnyIndex(path paths.Path) string {
	var text strings.Builder
	for i, step := range path {
		if step.IsItem && step.Filter == nil {
			text.WriteString("[*]")
		} else {
			text.WriteString(strings.TrimPrefix(append(paths.Of("x"), path[i]).String(), ".x"))
		}
	}
	return text.String()
}

// expressions is what the expressions of one text need.
type expressions struct {
	// unknown says why they have no result, if they have none.
	unknown  string
	isSecret bool
}

// evaluate takes a small document through the substitution. No message quotes it.
func (s *substitution) evaluate(holder any, path paths.Path) (result any, found expressions) {
	const tooCostly = "the substitution is too large to follow"
	const noYAML = "the result is no YAML: put quotes in the variable's value, or use the variable in a block of text"
	fail := func(why string) (any, expressions) {
		s.refusals = append(s.refusals, apiserver.Refusal{Path: append(paths.Path(nil), path...), Reason: apiserver.Invalid, Message: "Flux cannot substitute here: " + why})
		return nil, expressions{unknown: "Flux cannot substitute it"}
	}
	written, err := yaml.Marshal(holder)
	if err != nil {
		return fail(noYAML)
	}
	text := string(written)
	if s.cost += escapeCost(text); s.cost > maxSubstitutionCost {
		return nil, expressions{unknown: tooCostly}
	}
	parsed, err := parse.Parse(text)
	if err != nil {
		return fail(err.Error() + "; write $${ for a literal ${")
	}
	if s.cost += s.survey(parsed.Root, &found); found.unknown == "" && s.cost > maxSubstitutionCost {
		found.unknown = tooCostly
	}
	if found.unknown != "" {
		return nil, found
	}
	// The library panics on a substring of negative length.
	if guard.Run(func() (err error) {
		text, err = envsubst.Eval(text, func(name string) (string, bool) { return s.lookUp(name, "").value, true })
		return err
	}) != nil {
		return fail("an expression does not fit its variable's value")
	}
	read := document.Parse(text, maxSubstitutionCost)
	if read.Failure != nil {
		return fail(noYAML)
	}
	return read.Value, found
}

// escapeCost is that of parsing a text, which the library copies for each escape.
func escapeCost(text string) float64 {
	return float64(len(text)) * float64(strings.Count(text, "$$")+strings.Count(text, `\\`)+strings.Count(text, `\/`)) / 64
}

// survey notes the variables under a node, and returns a bound on its length and its work.
func (s *substitution) survey(node parse.Node, found *expressions) (cost float64) {
	switch node := node.(type) {
	case *parse.TextNode:
		return float64(len(node.Value))
	case *parse.ListNode:
		for _, child := range node.Nodes {
			cost += s.survey(child, found)
		}
	case *parse.FuncNode:
		variable := s.lookUp(node.Param, node.Name)
		if found.isSecret = found.isSecret || variable.isSecret; variable.lack != "" && found.unknown == "" {
			found.unknown = "it needs a variable, and " + variable.lack
			if !s.hidesNames {
				found.unknown = "it needs ${" + node.Param + "}, and " + variable.lack
			}
		}
		for _, arg := range node.Args {
			cost += s.survey(arg, found)
		}
		length := float64(len(variable.value))
		switch node.Name {
		case "//":
			cost *= length + 1
		case "#", "##", "%", "%%":
			cost *= length*length + 1 // each prefix is matched in turn
		}
		return cost + length
	}
	return cost
}
