package rules

import (
	"strings"

	"github.com/livediff/livediff/health/internal/verdict"
	"github.com/livediff/livediff/internal/rulefile"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Parse reads the rules under the key "health" of a YAML document. An empty
// document has none.
func Parse(filename string, text []byte) (Set, error) {
	// A status is text, so True and 1.10 mean what they say.
	top, err := rulefile.Format{Verbatim: true}.Read(filename, text)
	if err != nil || top.Value == nil {
		return nil, err
	}
	p := &parser{}
	var set Set
	for _, n := range p.ruleNodes(top) {
		set = append(set, p.rule(n))
	}
	if p.err != nil {
		return nil, p.err
	}
	return set, nil
}

// ruleNodes checks the version, and passes over the other top-level keys.
func (p *parser) ruleNodes(top rulefile.Node) []rulefile.Node {
	switch _, isMap := top.Value.(map[string]any); {
	case !isMap:
		p.fail(top, "expected a map with the keys version and health")
	case !top.Has("version"):
		p.fail(top, `"version: 1" is missing`)
	case top.Key("version").Value != "1":
		p.fail(top.Key("version"), "version must be 1")
	}
	list := top.Key("health")
	if list.Value != nil {
		p.check(list.Decode(new([]any)))
	}
	return list.Items()
}

func (p *parser) rule(n rulefile.Node) Rule {
	p.check(n.CheckKeys("match", "verdicts"))
	if !n.Has("match") || !n.Has("verdicts") {
		p.fail(n, "a rule needs match and verdicts")
		return Rule{}
	}
	match := n.Key("match")
	p.check(match.CheckKeys("groups", "kinds"))
	rule := Rule{Groups: p.texts(match, "groups"), Kinds: p.texts(match, "kinds")}
	for i, item := range p.list(n.Key("verdicts")) {
		if i > 0 && rule.lines[i-1].test == (otherwise{}) {
			p.fail(item, "nothing after otherwise can be reached")
		}
		rule.lines = append(rule.lines, p.line(item))
	}
	return rule
}

func (p *parser) line(n rulefile.Node) line {
	statuses := []string{"Healthy", "Suspended", "Progressing", "Missing", "Degraded", "Unknown", "None"}
	p.check(n.CheckKeys(append(statuses, "reason", "message", "evenIfStale")...))
	l := line{status: verdict.Status(p.oneOf(n, "a verdict", statuses...))}
	if p.err != nil {
		return l
	}
	l.source = n.Line()
	if body := n.Key(string(l.status)); body.Value == "otherwise" {
		l.test = otherwise{}
	} else {
		l.test = p.test(body, 0)
	}
	if reason := n.Key("reason"); n.Has("reason") {
		l.reason = p.text(reason)
	}
	if message := n.Key("message"); n.Has("message") {
		l.message = p.template(message)
	}
	if flag := n.Key("evenIfStale"); n.Has("evenIfStale") {
		if l.evenIfStale = p.boolean(flag); l.evenIfStale && l.status == verdict.Healthy {
			p.fail(flag, "a stale status cannot be Healthy")
		}
	}
	return l
}

func (p *parser) test(n rulefile.Node, depth int) test {
	if depth > maxDepth {
		p.fail(n, "tests are nested more than %d levels deep", maxDepth)
	}
	forms := []string{"condition", "field", "anyItem", "all", "any", "not"}
	p.check(n.CheckKeys(append(forms, "is", "isNot", "exists", "withReason", "lessThan", "greaterThan", "differsFrom", "where")...))
	switch form := p.oneOf(n, "a test", forms...); form {
	case "condition":
		p.check(n.CheckKeys(form, "is", "isNot", "exists", "withReason"))
		return p.conditionTest(n)
	case "field":
		p.check(n.CheckKeys(form, "is", "isNot", "exists", "lessThan", "greaterThan", "differsFrom"))
		return p.fieldTest(n)
	case "anyItem":
		if p.check(n.CheckKeys(form, "where")); !n.Has("where") {
			p.fail(n, "anyItem needs where")
			return nil
		}
		return &itemTest{list: p.path(n.Key(form)), where: p.test(n.Key("where"), depth+1)}
	case "not":
		p.check(n.CheckKeys(form))
		return notTest{p.test(n.Key(form), depth+1)}
	case "all", "any":
		p.check(n.CheckKeys(form))
		var parts []test
		for _, item := range p.list(n.Key(form)) {
			parts = append(parts, p.test(item, depth+1))
		}
		if form == "all" {
			return allTest(parts)
		}
		return anyTest(parts)
	}
	return nil
}

func (p *parser) conditionTest(n rulefile.Node) test {
	t := &conditionTest{
		types:   p.texts(n, "condition"),
		status:  p.choice(n),
		reasons: p.texts(n, "withReason"),
	}
	if p.oneOf(n, "a condition test", "is", "isNot", "exists") == "exists" {
		t.absent = !p.boolean(n.Key("exists"))
	}
	return t
}

func (p *parser) choice(n rulefile.Node) choice {
	return choice{is: p.texts(n, "is"), isNot: p.texts(n, "isNot")}
}

func (p *parser) fieldTest(n rulefile.Node) test {
	operator := p.oneOf(n, "a field test", "is", "isNot", "exists", "lessThan", "greaterThan", "differsFrom")
	if p.err != nil {
		return nil
	}
	field, operand := p.path(n.Key("field")), n.Key(operator)
	switch operator {
	case "exists":
		return &existsTest{field: field, want: p.boolean(operand)}
	case "differsFrom":
		return &differsTest{field: field, other: p.path(operand)}
	case "lessThan":
		return p.orderTest(field, -1, operand)
	case "greaterThan":
		return p.orderTest(field, +1, operand)
	}
	return &valueTest{field: field, choice: p.choice(n)}
}

func (p *parser) orderTest(field *path, sign int, operand rulefile.Node) test {
	text := p.text(operand)
	if limit, ok := parseNumber(text); ok {
		return &orderTest{field: field, sign: sign, limit: limit}
	}
	if !strings.HasPrefix(text, ".") && !strings.HasPrefix(text, "/") {
		p.fail(operand, "a limit must be a number or a path")
	}
	return &orderTest{field: field, sign: sign, other: p.path(operand)}
}

func (p *parser) path(n rulefile.Node) *path {
	return p.pathIn(n, p.text(n))
}

func (p *parser) pathIn(n rulefile.Node, text string) *path {
	pattern, err := paths.Parse(text)
	if err != nil {
		p.fail(n, "bad path: %v", err)
	}
	return &path{text: text, pattern: pattern, keys: pattern.Keys()}
}

// template reads a message, in which {.a.path} stands for a value.
func (p *parser) template(n rulefile.Node) template {
	var t template
	for rest := p.text(n); rest != "" && p.err == nil; {
		literal, after, opened := strings.Cut(rest, "{.")
		t = append(t, segment{text: literal})
		if !opened {
			break
		}
		inside, after, closed := strings.Cut(after, "}")
		if !closed {
			p.fail(n, "a path in a message has no closing }")
		}
		t, rest = append(t, segment{field: p.pathIn(n, "."+inside)}), after
	}
	return t
}
