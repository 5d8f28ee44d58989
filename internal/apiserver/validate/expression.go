package validate

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/tree"
)

// This file finds the slips in a CEL expression that its tokens show. The
// server also checks types, functions and cost, which would take a compiler.

// celToken matches, in this order: space, a comment, a raw string, another
// string, a number, a name, a quoted name, an operator, or any one character.
var celToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\s+|//[^\n]*` +
		`|(?i:rb?|br)(?:""".*?"""|'''.*?'''|"[^"\n]*"|'[^'\n]*')` +
		`|[bB]?(?:"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')` +
		`|0[xX][[:xdigit:]]+[uU]?|(?:\d*\.)?\d+(?:[eE][-+]?\d+)?[uU]?` +
		"|[A-Za-z_]\\w*|`[^`]+`" + `|&&|\|\||[<>=!]=|.`)
})

func celTokens(text string) []string {
	return slices.DeleteFunc(celToken().FindAllString(text, -1), func(token string) bool {
		return strings.TrimSpace(token) == "" || strings.HasPrefix(token, "//")
	})
}

func isNumber(token string) bool { return token != "" && '0' <= token[0] && token[0] <= '9' }

func isWord(token string) bool {
	return token != "" && !isNumber(token) && !strings.ContainsFunc(token, func(r rune) bool {
		return r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
}

func isAmong(token, words string) bool { return strings.Contains(" "+words+" ", " "+token+" ") }

func isCELIdentifier(name string) bool {
	return isWord(name) && !isAmong(name, "true false null in as break const continue else for function if import let loop package namespace return var void while")
}

// expression is the rule for CEL with these variables, each with a schema of its fields or nil.
type expression map[string]any

// maxJudgedExpression bounds the time that unclosed quotes can take.
const maxJudgedExpression = 10 << 10

func (variables expression) apply(p *place) {
	text, ok := p.value.(string)
	if !ok || len(text) > maxJudgedExpression {
		return
	}
	tokens := celTokens(text)
	if !isWellFormed(tokens) {
		p.refuse(Invalid, "must be a CEL expression: check its quotes, brackets and operators")
	} else if misusesLiteral(tokens) {
		p.refuse(Invalid, "reads a field of a literal, or does arithmetic on a string")
	} else if problem := variables.undeclared(tokens); problem != "" {
		p.refuse(Invalid, problem)
	}
}

// condition also refuses a lone number.
func (variables expression) condition() rule {
	isNoLiteral := func(text string) bool { return strings.Trim(text, "0123456789.") != "" }
	return all{variables, format{isNoLiteral, "a CEL expression that is true or false"}}
}

// isWellFormed checks that brackets match, and that operands and operators take turns.
func isWellFormed(tokens []string) bool {
	var open []int // indexes into the strings of brackets
	afterOperand, previous := false, ""
	for _, token := range tokens {
		opens, closes := strings.Index("( [ {", token), strings.Index(") ] }", token)
		switch {
		case opens >= 0:
			open, afterOperand = append(open, opens), false
		case closes >= 0:
			if len(open) == 0 || open[len(open)-1] != closes || !afterOperand && !isAmong(previous, "( [ { ,") {
				return false
			}
			open, afterOperand = open[:len(open)-1], true
		case !afterOperand && (isAmong(token, "! - .") || token == "?" && isAmong(previous, ". [ { ,") || token == "," && isAmong(previous, "[ {")):
		case isAmong(token, "&& || == != < <= > >= + - * / % ? : . , in"):
			if !afterOperand || token == "," && len(open) == 0 {
				return false
			}
			afterOperand = false
		case afterOperand || len(token) == 1 && !isWord("_"+token):
			return false
		default:
			afterOperand = true
		}
		previous = token
	}
	return afterOperand && len(open) == 0
}

func tokenAt(tokens []string, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i]
}

// misusesLiteral finds the faults of type that need no declarations.
func misusesLiteral(tokens []string) bool {
	for i, token := range tokens {
		next := func(n int) string { return tokenAt(tokens, i+n) }
		isString := strings.ContainsAny(token[len(token)-1:], `"'`)
		switch {
		case !isString && !isNumber(token) && (!isAmong(token, "true false null") || next(-1) == "."):
		case next(1) == ".":
			if next(3) != "(" {
				return true
			}
		case isString && (isAmong(next(-1), "- * / %") || isAmong(next(1), "- * / %") || next(1) == "+" && isNumber(next(2)) && next(3) != "."):
			return true
		}
	}
	return false
}

// undeclared finds a name that is not declared, or a field that its schema lacks.
func (variables expression) undeclared(tokens []string) string {
	at := func(i int) string { return tokenAt(tokens, i) }
	local := map[string]bool{} // what a macro may have bound, as in all(x, ...)
	for i, token := range tokens {
		local[token] = local[token] || isAmong(at(i-1), "( ,") && at(i+1) == ","
	}
	names := slices.Sorted(maps.Keys(variables))
	for i, token := range tokens {
		isField := at(i-1) == "." || at(i-1) == "?" && at(i-2) == "."
		if !isCELIdentifier(token) || isField || local[token] || isAmong(at(i+1), "( { :") {
			continue
		}
		schema, isDeclared := variables[token]
		mayBeLibrary := at(i+1) == "." && at(i+3) == "(" && Nearest(token, names) == ""
		if !isDeclared && !mayBeLibrary && !isAmong(token, "int uint double bool string bytes list map type dyn null_type optional_type google kubernetes net") {
			return "uses an undeclared name: the variables here are " + strings.Join(names, ", ")
		}
		for j := i + 2; at(j-1) == "." && isWord(at(j)) && at(j+1) != "(" && declaresAllFields(schema, at(j)); j += 2 {
			if schema = tree.Get(schema, "properties", at(j)); schema == nil {
				return "reads a field of " + token + " that is not declared"
			}
		}
	}
	return ""
}

// declaresAllFields reports whether a schema would have to declare this field.
// An object's envelope needs no declaration, and "__" escapes an unusual name.
func declaresAllFields(schema any, field string) bool {
	return tree.Get(schema, "properties") != nil && tree.Get(schema, "additionalProperties") == nil &&
		!isAmong(field, "apiVersion kind metadata") && !strings.Contains(field, "__")
}

// objectWith returns the schema of an object with these fields.
func objectWith(names ...string) tree.Map {
	properties := tree.Map{}
	for _, name := range names {
		properties[name] = tree.Map{}
	}
	return tree.Map{"properties": properties}
}
