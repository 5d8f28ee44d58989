package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/rulefile"
)

const maxDepth = 32

// parser keeps the first fault, so that callers check once at the end.
type parser struct{ err error }

func (p *parser) check(err error) { p.err = cmp.Or(p.err, err) }

func (p *parser) fail(at rulefile.Node, format string, args ...any) {
	if p.err == nil {
		p.err = at.Errorf(format, args...)
	}
}

// oneOf returns the single key of n that is among names, or "" after a fault.
func (p *parser) oneOf(n rulefile.Node, what string, names ...string) string {
	switch found := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !n.Has(name) }); {
	case len(found) == 0:
		p.fail(n, "%s needs one of %s", what, strings.Join(names, ", "))
	case len(found) > 1:
		p.fail(n.Key(found[1]), "%s cannot stand beside %s", found[1], found[0])
	case p.err == nil:
		return found[0]
	}
	return ""
}

func (p *parser) list(n rulefile.Node) []rulefile.Node {
	items := n.Items()
	if len(items) == 0 {
		p.fail(n, "%s must be a list of one or more items", n.Name())
	}
	return items
}

func (p *parser) text(n rulefile.Node) (text string) {
	p.check(n.Decode(&text))
	return text
}

// texts reads the string or list of strings under a key, which may be absent.
func (p *parser) texts(n rulefile.Node, key string) (all []string) {
	if !n.Has(key) {
		return nil
	}
	n = n.Key(key)
	if _, isList := n.Value.([]any); !isList {
		return []string{p.text(n)}
	}
	for _, item := range p.list(n) {
		all = append(all, p.text(item))
	}
	return all
}

func (p *parser) boolean(n rulefile.Node) bool {
	text, _ := n.Value.(string)
	if text = strings.ToLower(text); text != "true" && text != "false" {
		p.fail(n, "%s must be true or false", n.Name())
	}
	return text == "true"
}
