package deployer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// fluxIgnore is a rule of a Kustomization's spec.ignore.
type fluxIgnore struct {
	// pointers holds the tokens of each JSON pointer.
	pointers [][]string
	target   func(object.Object) bool
}

var targetFields = []struct {
	name string
	of   func(object.Object) string
}{
	{"group", func(o object.Object) string { return o.Group }},
	{"version", func(o object.Object) string { _, version := object.SplitAPIVersion(o.APIVersion); return version }},
	{"kind", func(o object.Object) string { return o.Kind }},
	{"namespace", func(o object.Object) string { return o.Namespace }},
	{"name", func(o object.Object) string { return o.Name }},
}

// readTarget reads a selector of Kustomize's. One that is malformed selects nothing.
func readTarget(target specField) func(object.Object) bool {
	var malformed error
	var tests []func(object.Object) bool
	report := target.report
	target.err = &malformed
	for _, part := range targetFields {
		if text := target.text(part.name); text != "" {
			pattern, err := regexp.Compile("^(?:" + text + ")$")
			if err != nil {
				target.at(part.name).malformed("a regular expression")
			}
			tests = append(tests, func(o object.Object) bool { return pattern.MatchString(part.of(o)) })
		}
	}
	for _, metadata := range [...]string{"label", "annotation"} {
		selector, err := labels.Parse(target.text(metadata + "Selector"))
		if err != nil {
			target.at(metadata + "Selector").malformed("a label selector")
		}
		tests = append(tests, func(o object.Object) bool {
			set := labels.Set{}
			for key, value := range tree.GetMap(o.Metadata, metadata+"s") {
				set[key] = tree.GetString(value)
			}
			return selector.Matches(set)
		})
	}
	report(malformed)
	return func(o object.Object) bool {
		return malformed == nil && !slices.ContainsFunc(tests, func(matches func(object.Object) bool) bool { return !matches(o) })
	}
}

func readFluxIgnore(field specField) fluxIgnore {
	rule := fluxIgnore{target: readTarget(field.at("target"))}
	for _, pointer := range field.at("paths").items() {
		if tokens, isPointer := tokensOf(valueOf[string](pointer)); isPointer {
			rule.pointers = append(rule.pointers, tokens)
		} else {
			pointer.malformed("a JSON pointer, such as /spec/replicas")
		}
	}
	return rule
}

func tokensOf(pointer string) (tokens []string, isPointer bool) {
	text, isPointer := strings.CutPrefix(pointer, "/")
	for token := range strings.SplitSeq(text, "/") {
		tokens = append(tokens, paths.UnescapeKey(token))
	}
	return tokens, isPointer
}

// keepIgnored follows Flux in sending the live value of each ignored field that its dry run
// changes. That dry run has the whole manifest, so its refusals stand. It comes before Flux
// takes over kubectl's fields, so one that only kubectl set is still removed.
func (c *client) keepIgnored(rules []fluxIgnore) {
	live, out := c.request.Live.Canonical, &c.outcome
	if len(rules) == 0 || out.Object == nil || tree.SameMap(live, out.Object) {
		return
	}
	request := c.request
	request.Until, request.Adopts = apiserver.Predict, func(entry *ownership.Entry) bool { return c.plan.Holds(entry) && !c.takesOver(entry) }
	dryRun := c.server.Write(request)
	if dryRun.Err != nil {
		out.Err = dryRun.Err
		return
	}
	subject, _ := object.Read(dryRun.Object) // it has been read before
	for _, rule := range rules {
		if !rule.target(subject) {
			continue
		}
		for _, pointer := range rule.pointers {
			if stored := valueAt(live, pointer); !tree.Equal(stored, valueAt(dryRun.Object, pointer)) {
				out.Object, out.Requested = tree.GetMap(withValueAt(out.Object, pointer, stored)), tree.GetMap(withValueAt(out.Requested, pointer, stored))
			}
		}
	}
}

func indexIn(list []any, token string) (int, bool) {
	i, err := strconv.Atoi(token)
	return i, err == nil && i >= 0 && i < len(list)
}

func valueAt(v any, pointer []string) any {
	for _, token := range pointer {
		if i, isItem := indexIn(tree.GetList(v), token); isItem {
			v = tree.GetList(v)[i]
		} else {
			v = tree.Get(v, token)
		}
	}
	return v
}

// withValueAt removes what is at the pointer if value is nil. It adds no item to a list.
func withValueAt(v any, pointer []string, value any) any {
	if len(pointer) == 0 {
		return value
	}
	if list, isList := v.([]any); isList {
		i, isItem := indexIn(list, pointer[0])
		if !isItem {
			return v
		}
		if item := withValueAt(list[i], pointer[1:], value); item != nil {
			return slices.Replace(slices.Clone(list), i, i+1, item)
		}
		return slices.Delete(slices.Clone(list), i, i+1)
	}
	fields := tree.GetMap(v)
	if _, err := strconv.Atoi(pointer[0]); fields == nil && (v != nil || value == nil || err == nil) {
		return v
	}
	return tree.With(fields, withValueAt(fields[pointer[0]], pointer[1:], value), pointer[0])
}
