package celenv

import (
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
)

// The meter and the changes to loops must leave values and costs as the server has them.
func TestProgramsAgreeWithTheServers(t *testing.T) {
	env, err := Base().Extend(cel.Variable("o", cel.DynType))
	if err != nil {
		t.Fatal(err)
	}
	variables := map[string]any{"o": map[string]any{
		"text": "one two three four five six", "words": []any{"a", "b", "c", "b"}, "labels": map[string]any{"a": "b", "c": "d"},
	}}
	for expression, shortfall := range map[string]uint64{
		"o.words.all(w, o.words.all(v, v.startsWith(w) || v != w))":                             0,
		"o.words.map(w, w + 'x').filter(w, w > 'a').join(o.text).size() > 3":                    0,
		"o.labels.all(k, v, k < v) && o.words.exists_one(w, w in o.labels.map(k, k))":           0,
		"o.text.matches('^o.*x$') && o.text.contains('two') && o.text.find('t[a-z]+') == 'two'": 0,
		"sets.contains(o.words, o.words.distinct()) && o.?none.orValue(1) == 1":                 0,
		"quantity('1Gi').isGreaterThan(quantity('1G')) && url('/a') == url('/a')":               0,
		"type(o.text) == string && o.words[?9].or(o.words[?0]).value() in ['a']":                0,
		// The condition of exists goes uncounted in its first round.
		"o.words.exists(w, w == 'c')": 1,
	} {
		compile := func() *cel.Ast {
			checked, issues := env.Compile(expression)
			if issues.Err() != nil {
				t.Fatal(issues.Err())
			}
			return checked
		}
		original, err := env.Program(compile())
		if err != nil {
			t.Fatal(err)
		}
		want, details, err := original.Eval(variables)
		if err != nil {
			t.Fatal(err)
		}
		for cost, plan := range map[uint64]func(*cel.Env, *cel.Ast) (*Program, error){*details.ActualCost() - shortfall: NewProgram, 0: NewFastProgram} {
			program, err := plan(env, compile())
			if err != nil {
				t.Fatal(err)
			}
			scope := &Scope{Lookup: func(name string) (any, bool) { return variables[name], variables[name] != nil }}
			if got, err := program.Eval(scope); err != nil || types.Equal(got, want) != types.True || scope.Cost != cost {
				t.Errorf("%s: got %v at cost %d (%v), want %v at %d", expression, got, scope.Cost, err, want, cost)
			}
		}
	}
}
