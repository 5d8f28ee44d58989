package custom

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/openapi"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// The server's limits.
const (
	costOfObject    = 10_000_000
	maxMessageBytes = 5 << 10
)

// CEL wraps a Compiler, so that diff.CEL can hold one without exporting it.
type CEL struct{ compiler Compiler }

// NewCEL wraps a compiler.
func NewCEL(compiler Compiler) *CEL { return &CEL{compiler} }

// Check is for [validate.Request.CheckExpression]. A nil CEL finds nothing.
func (c *CEL) Check(expression validate.Expression) string {
	if c == nil || c.compiler == nil {
		return ""
	}
	return c.compiler.Check(expression)
}

// Compiler compiles CEL. It is safe for concurrent use.
type Compiler interface {
	Compile(expression string) (Program, error)
	// Check says why the server would not compile an expression, or returns "".
	Check(validate.Expression) string
}

// Program is a compiled expression.
type Program interface {
	UsesOldSelf() bool
	// Eval returns the expression's value and cost. An error is a Fault, or says why
	// livediff cannot evaluate it. No error quotes a value.
	Eval(Variables) (value any, cost uint64, err error)
}

// Variables gives self and oldSelf their values and their type.
type Variables struct {
	Self, OldSelf any
	// OldSelfIsOptional makes oldSelf an optional, which is empty for nil.
	OldSelfIsOptional bool
	Schema            *openapi.Schema
}

// Fault is an error that the server would meet too, such as a field that a
// rule reads and the object lacks. The server then refuses the object.
type Fault string

func (f Fault) Error() string { return string(f) }

// ruleSite is a place that has rules.
type ruleSite struct {
	place
	path  paths.Path
	rules []openapi.Rule
}

func (w *walker) evaluateRules() {
	var spent uint64
	withoutCEL := 0
	for _, site := range w.sites {
		for _, rule := range site.rules {
			switch {
			case site.held && (!strings.Contains(rule.Expression, "oldSelf") || rule.ForbidsChange):
			case w.CEL == nil || w.CEL.compiler == nil:
				// A comparison finds a change to an immutable field without CEL.
				if !rule.ForbidsChange {
					withoutCEL++
				}
			case spent > costOfObject:
				w.skip(site.path, "the rules from here on are past the cost limit for one object")
				return
			default:
				spent += w.evaluate(site, rule)
			}
		}
	}
	if withoutCEL > 0 {
		w.skip(nil, fmt.Sprintf("the CRD's CEL rules (%d here) are evaluated only with Options.CEL", withoutCEL))
	}
}

func (w *walker) evaluate(site ruleSite, rule openapi.Rule) (cost uint64) {
	unchecked := func(why string) {
		w.skip(site.path, fmt.Sprintf("the rule %s cannot be evaluated: %s", oneLine(rule.Expression), why))
	}
	if site.old == nil && rule.ForbidsChange {
		return 0
	}
	program, err := w.CEL.compiler.Compile(rule.Expression)
	if err != nil {
		unchecked(err.Error())
		return 0
	}
	if program.UsesOldSelf() && site.old == nil && !rule.OptionalOldSelf || !program.UsesOldSelf() && site.held {
		return 0
	}
	variables := Variables{Self: site.value, OldSelf: site.old, OldSelfIsOptional: rule.OptionalOldSelf, Schema: site.schema}
	value, cost, err := program.Eval(variables)
	var fault Fault
	switch {
	case value == true:
	case tree.HoldsPlaceholder(site.value) || tree.HoldsPlaceholder(site.old):
		unchecked("a value is encrypted or masked")
	case errors.As(err, &fault):
		w.refuseAt(site.path, validate.Invalid, fmt.Sprintf("%s, in the rule: %s", fault, oneLine(cmp.Or(rule.Message, rule.Expression))))
	case err != nil:
		unchecked(err.Error())
	case value != false:
		unchecked("it gives no boolean")
	default:
		message, costOfMessage := w.message(site, rule, variables)
		w.refuseAt(slices.Concat(site.path, fieldPath(rule.FieldPath)), reasonOf(rule), message)
		cost += costOfMessage
	}
	return cost
}

// message prefers the rule's messageExpression and, as the server does, passes
// over one that fails.
func (w *walker) message(site ruleSite, rule openapi.Rule, variables Variables) (message string, cost uint64) {
	message = oneLine(cmp.Or(rule.Message, "fails the rule "+openapi.Brief(rule.Expression)))
	if rule.MessageExpression == "" || !w.Quotable(site.path) {
		return message, 0
	}
	program, err := w.CEL.compiler.Compile(rule.MessageExpression)
	if err != nil {
		return message, 0
	}
	value, cost, _ := program.Eval(variables)
	if text, _ := value.(string); len(text) <= maxMessageBytes && !strings.Contains(strings.TrimSpace(text), "\n") {
		message = cmp.Or(strings.TrimSpace(text), message)
	}
	return message, cost
}

func oneLine(text string) string { return strings.Join(strings.Fields(openapi.Brief(text)), " ") }

func reasonOf(rule openapi.Rule) validate.Reason {
	if rule.ForbidsChange {
		return Immutable
	}
	switch rule.Reason {
	case "FieldValueForbidden":
		return validate.Forbidden
	case "FieldValueRequired":
		return validate.Required
	case "FieldValueDuplicate":
		return validate.Duplicate
	}
	return validate.Invalid
}

// fieldPath reads a rule's fieldPath, such as .a['b.c'].
func fieldPath(text string) (path paths.Path) {
	if text == "" {
		return nil
	}
	unescape := strings.NewReplacer(`\'`, `'`, `\\`, `\`)
	for _, step := range regexp.MustCompile(`\.([^.\[\]]+)|\['((?:[^'\\]|\\.)*)'\]`).FindAllStringSubmatch(text, -1) {
		path = append(path, paths.Field(step[1]+unescape.Replace(step[2])))
	}
	return path
}
