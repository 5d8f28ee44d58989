package rules

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/livediff/livediff/internal/tree/paths"
)

// Parse reads the rules under the key "health" of a YAML document. An empty
// document has none.
func Parse(filename string, text []byte) (Set, error) {
	p := &parser{filename: filename}
	var set Set
	if top := p.document(text); top != nil {
		for _, n := range p.ruleNodes(top) {
			set = append(set, p.rule(n))
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return set, nil
}

// ruleNodes checks the version, and passes over the other top-level keys.
func (p *parser) ruleNodes(top *yaml.Node) []*yaml.Node {
	if top.Kind != yaml.MappingNode {
		p.fail(top, "expected a map with the keys version and health")
		return nil
	}
	ours := &yaml.Node{Kind: yaml.MappingNode}
	for i := 0; i+1 < len(top.Content); i += 2 {
		if key := top.Content[i]; key.Kind == yaml.ScalarNode && (key.Value == "version" || key.Value == "health") {
			ours.Content = append(ours.Content, key, top.Content[i+1])
		}
	}
	m := p.mapping(ours, "the file", "version", "health")
	switch version := m.values["version"]; {
	case version == nil:
		p.fail(top, `"version: 1" is missing`)
	case p.resolve(version).Value != "1":
		p.fail(version, "version must be 1")
	}
	list := m.values["health"]
	if list == nil || p.err != nil {
		return nil
	}
	if n := p.resolve(list); isNull(n) || n.Kind == yaml.SequenceNode && len(n.Content) == 0 {
		return nil
	}
	return p.list(list, "health")
}

func (p *parser) rule(n *yaml.Node) Rule {
	m := p.mapping(n, "a rule", "match", "verdicts")
	if m.values["match"] == nil || m.values["verdicts"] == nil {
		p.fail(n, "a rule needs match and verdicts")
		return Rule{}
	}
	match := p.mapping(m.values["match"], "match", "groups", "kinds")
	rule := Rule{Groups: p.texts(match.values["groups"], "groups"), Kinds: p.texts(match.values["kinds"], "kinds")}
	for i, item := range p.list(m.values["verdicts"], "verdicts") {
		if i > 0 && rule.lines[i-1].test == (otherwise{}) {
			p.fail(item, "nothing after otherwise can be reached")
		}
		rule.lines = append(rule.lines, p.line(item))
	}
	return rule
}

func (p *parser) line(n *yaml.Node) line {
	statuses := []string{"Healthy", "Suspended", "Progressing", "Missing", "Degraded", "Unknown", "None"}
	m := p.mapping(n, "a verdict", append(statuses, "reason", "message", "evenIfStale")...)
	l := line{status: p.oneOf(m, "a verdict", statuses...)}
	if p.err != nil {
		return l
	}
	l.source = p.filename + ":" + strconv.Itoa(n.Line)
	if body := m.values[l.status]; p.resolve(body).Value == "otherwise" {
		l.test = otherwise{}
	} else {
		l.test = p.test(body, 0)
	}
	if reason := m.values["reason"]; reason != nil {
		l.reason = p.text(reason, "reason")
	}
	if message := m.values["message"]; message != nil {
		l.message = p.template(message)
	}
	if flag := m.values["evenIfStale"]; flag != nil {
		if l.evenIfStale = p.boolean(flag, "evenIfStale"); l.evenIfStale && l.status == "Healthy" {
			p.fail(flag, "a stale status cannot be Healthy")
		}
	}
	return l
}

func (p *parser) test(n *yaml.Node, depth int) test {
	if depth > maxDepth {
		p.fail(n, "tests are nested more than %d levels deep", maxDepth)
	}
	forms := []string{"condition", "field", "anyItem", "all", "any", "not"}
	m := p.mapping(n, "a test", append(forms, "is", "isNot", "exists", "withReason", "lessThan", "greaterThan", "differsFrom", "where")...)
	switch form := p.oneOf(m, "a test", forms...); form {
	case "condition":
		return p.conditionTest(p.mapping(n, "a condition test", form, "is", "isNot", "exists", "withReason"))
	case "field":
		return p.fieldTest(p.mapping(n, "a field test", form, "is", "isNot", "exists", "lessThan", "greaterThan", "differsFrom"))
	case "anyItem":
		if m = p.mapping(n, "an anyItem test", form, "where"); m.values["where"] == nil {
			p.fail(n, "anyItem needs where")
			return nil
		}
		return &itemTest{list: p.path(m.values[form]), where: p.test(m.values["where"], depth+1)}
	case "not":
		p.mapping(n, "a not test", form)
		return notTest{p.test(m.values[form], depth+1)}
	case "all", "any":
		p.mapping(n, "an "+form+" test", form)
		var parts []test
		for _, item := range p.list(m.values[form], form) {
			parts = append(parts, p.test(item, depth+1))
		}
		if form == "all" {
			return allTest(parts)
		}
		return anyTest(parts)
	}
	return nil
}

func (p *parser) conditionTest(m mapping) test {
	t := &conditionTest{
		types:   p.texts(m.values["condition"], "condition"),
		status:  p.choice(m),
		reasons: p.texts(m.values["withReason"], "withReason"),
	}
	if p.oneOf(m, "a condition test", "is", "isNot", "exists") == "exists" {
		t.absent = !p.boolean(m.values["exists"], "exists")
	}
	return t
}

func (p *parser) choice(m mapping) choice {
	return choice{is: p.texts(m.values["is"], "is"), isNot: p.texts(m.values["isNot"], "isNot")}
}

func (p *parser) fieldTest(m mapping) test {
	operator := p.oneOf(m, "a field test", "is", "isNot", "exists", "lessThan", "greaterThan", "differsFrom")
	if p.err != nil {
		return nil
	}
	field, operand := p.path(m.values["field"]), m.values[operator]
	switch operator {
	case "exists":
		return &existsTest{field: field, want: p.boolean(operand, operator)}
	case "differsFrom":
		return &differsTest{field: field, other: p.path(operand)}
	case "lessThan":
		return p.orderTest(field, -1, operand)
	case "greaterThan":
		return p.orderTest(field, +1, operand)
	}
	return &valueTest{field: field, choice: p.choice(m)}
}

func (p *parser) orderTest(field *path, sign int, operand *yaml.Node) test {
	text := p.text(operand, "a limit")
	if limit, ok := parseNumber(text); ok {
		return &orderTest{field: field, sign: sign, limit: limit}
	}
	if !strings.HasPrefix(text, ".") && !strings.HasPrefix(text, "/") {
		p.fail(operand, "a limit must be a number or a path")
	}
	return &orderTest{field: field, sign: sign, other: p.path(operand)}
}

func (p *parser) path(n *yaml.Node) *path {
	return p.pathIn(n, p.text(n, "a path"))
}

func (p *parser) pathIn(n *yaml.Node, text string) *path {
	pattern, err := paths.Parse(text)
	if err != nil {
		p.fail(n, "bad path: %v", err)
	}
	return &path{text: text, pattern: pattern, keys: pattern.Keys()}
}

// template reads a message, in which {.a.path} stands for a value.
func (p *parser) template(n *yaml.Node) template {
	var t template
	for rest := p.text(n, "message"); rest != "" && p.err == nil; {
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
