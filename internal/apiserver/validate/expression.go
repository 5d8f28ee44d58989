package validate

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

// Expression is CEL in a field of a built-in kind.
type Expression struct {
	Text string
	// Variables holds the names that it may use, each with the schema of its fields or nil.
	Variables map[string]any
	// IsCondition says that it must be true or false.
	IsCondition bool
	Release     release.Release
}

// expression is the rule for CEL with these variables.
type expression map[string]any

func (variables expression) apply(p *place) { variables.check(p, false) }

func (variables expression) condition() rule {
	return check(func(p *place) { variables.check(p, true) })
}

func (variables expression) check(p *place, isCondition bool) {
	text, ok := p.value.(string)
	switch {
	case !ok:
	case strings.TrimSpace(text) == "":
		p.refuse(Invalid, "must be a CEL expression")
	case p.CheckExpression != nil:
		problem := p.CheckExpression(Expression{text, variables, isCondition, p.Release})
		p.refuseIf(problem != "", Invalid, problem)
	}
}

func isCELIdentifier(name string) bool {
	reserved := strings.Fields("true false null in as break const continue else for function if import let loop package namespace return var void while")
	return len(validation.IsCIdentifier(name)) == 0 && !slices.Contains(reserved, name)
}

// objectWith returns the schema of an object with these fields.
func objectWith(names ...string) tree.Map {
	properties := tree.Map{}
	for _, name := range names {
		properties[name] = tree.Map{}
	}
	return tree.Map{"properties": properties}
}
