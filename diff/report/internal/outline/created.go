package outline

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
)

const (
	// maxObjectLines is the largest created object that is shown whole.
	maxObjectLines = 12
	// maxLabels is the most labels that are shown. A chart gives every object more.
	maxLabels     = 3
	maxFactValues = 8

	rbacGroup = "rbac.authorization.k8s.io"
)

// fact is one of a new object's main facts.
type fact struct {
	name   string
	values []string
}

func (f fact) String() string {
	values := f.values
	if len(values) > maxFactValues {
		values = append(slices.Clip(values[:maxFactValues]), "and "+display.Count(len(values)-maxFactValues, "other"))
	}
	return f.name + ": " + strings.Join(values, ", ")
}

// mainFields are the fields that a reviewer asks about, in any kind and at any
// depth, in the order of their facts.
var mainFields = []struct {
	fact   string
	fields []string
}{
	{"image", []string{"image", "imageName"}},
	{"privileged", []string{"privileged"}},
	{"host network", []string{"hostNetwork"}},
	{"host PID", []string{"hostPID"}},
	{"host path", []string{"hostPath"}},
	{"hook", []string{"helm.sh/hook", "argocd.argoproj.io/hook"}},
	{"schedule", []string{"schedule"}},
	{"command", []string{"command"}},
	{"replicas", []string{"replicas", "minReplicas", "maxReplicas", "instances"}},
	{"host", []string{"host", "hosts", "hostnames", "dnsNames"}},
	{"port", []string{"containerPort", "port"}},
	{"storage", []string{"storage", "storageClassName"}},
	{"service account", []string{"serviceAccountName"}},
	{"chart", []string{"chart"}},
	{"alert", []string{"alert"}},
	{"failure policy", []string{"failurePolicy"}},
}

// createdLines shows a small new object whole, less what its heading says, and
// a large one by its main facts.
func createdLines(result *diff.Result) []layout.Line {
	body := createdBody(result)
	if len(body) == 0 {
		return nil
	}
	rest, labels := body, len(tree.GetMap(body, "metadata", "labels"))
	if labels > maxLabels {
		rest = without(body, "metadata", "labels")
	}
	if texts := layout.CompactLines(rest); len(texts) <= maxObjectLines && !slices.ContainsFunc(texts, func(text string) bool { return len(text) > layout.MaxWidth }) {
		var lines []layout.Line
		if len(rest) > 0 {
			lines = layout.FoldedDiff(nil, texts)
		}
		if labels > maxLabels {
			lines = append(lines, layout.Omitted(display.Count(labels, "label")))
		}
		return lines
	}
	var lines []layout.Line
	for _, f := range mainFacts(result.Key, body) {
		lines = append(lines, layout.NewLine(layout.Added, display.Green.Span(layout.Clip(f.String()))))
	}
	return append(lines, layout.Omitted(display.Count(len(layout.YAMLLines(body)), "line")+" in all"))
}

func createdBody(result *diff.Result) tree.Map {
	_, body := result.BeforeAfter()
	for _, keys := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		body = without(body, keys...)
	}
	return decodedObject(result.Key, body)
}

// without leaves no empty metadata behind.
func without(body tree.Map, keys ...string) tree.Map {
	if body = tree.Without(body, keys...); len(tree.GetMap(body, "metadata")) == 0 {
		return tree.Without(body, "metadata")
	}
	return body
}

func mainFacts(key diff.Key, body tree.Map) []fact {
	facts := factsOfKind(key, body)
	if isCRD(key) || isNetworkPolicy(key) { // a schema names every field, and a port says little without its peers
		return facts
	}
	found := map[string][]string{}
	collectFields(body, found)
	var common []fact
	for _, main := range mainFields {
		var values []string
		for _, field := range main.fields {
			values = append(values, found[field]...)
		}
		if values != nil {
			common = append(common, fact{main.fact, distinct(values)})
		}
	}
	if key.Group == rbacGroup { // what it allows says more than that it is a hook
		common, facts = facts, common
	}
	if facts = append(common, facts...); len(facts) > 0 {
		return facts
	}
	spec := tree.GetMap(body, "spec")
	for _, field := range tree.SortedKeys(spec)[:min(len(spec), maxFactValues)] {
		facts = append(facts, fact{field, []string{layout.Inline(spec[field])}})
	}
	return facts
}

// collectFields adds to found the text of every field below v, by its name.
func collectFields(v any, found map[string][]string) {
	for _, item := range tree.GetList(v) {
		collectFields(item, found)
	}
	fields := tree.GetMap(v)
	for _, field := range tree.SortedKeys(fields) {
		value := fields[field]
		switch {
		case field == "labels" || strings.HasSuffix(field, "Probe") || field == "lifecycle" || value == false:
		case field == "hostPath":
			found[field] = append(found[field], tree.GetString(value, "path"))
		case field == "command":
			found[field] = append(found[field], strings.Join(words(value), " "))
		default:
			found[field] = append(found[field], words(value)...)
			collectFields(value, found)
		}
	}
}

// words returns a scalar, or the scalars of a list, as text.
func words(v any) []string {
	items, isList := v.([]any)
	if !isList {
		items = []any{v}
	}
	var texts []string
	for _, item := range items {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		} else if item != nil && !tree.IsContainer(item) {
			texts = append(texts, layout.Inline(item))
		}
	}
	return texts
}

func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		isRepeat := seen[text]
		seen[text] = true
		return isRepeat
	})
}

// factsOfKind returns the facts that no single field holds.
func factsOfKind(key diff.Key, body tree.Map) (facts []fact) {
	add := func(name string, values ...string) {
		if len(values) > 0 && values[0] != "" {
			facts = append(facts, fact{name, values})
		}
	}
	each := func(list any, describe func(item any) string) (texts []string) {
		for _, item := range tree.GetList(list) {
			texts = append(texts, describe(item))
		}
		return texts
	}
	reference := func(item any) string {
		return diff.Key{Kind: tree.GetString(item, "kind"), Namespace: tree.GetString(item, "namespace"), Name: tree.GetString(item, "name")}.String()
	}
	switch {
	case isCRD(key):
		add("kind", tree.GetString(body, "spec", "names", "kind")+" ("+tree.GetString(body, "spec", "scope")+")")
		add("version", each(tree.Get(body, "spec", "versions"), func(item any) string { return tree.GetString(item, "name") })...)
	case isNetworkPolicy(key):
		return policyFacts(tree.GetMap(body, "spec"))
	case key.Group == rbacGroup:
		if role := body["roleRef"]; role != nil {
			add("grants", reference(role))
		}
		add("to", each(body["subjects"], reference)...)
		for _, rule := range tree.GetList(body, "rules") {
			targets := append(words(tree.Get(rule, "resources")), words(tree.Get(rule, "nonResourceURLs"))...)
			add("may "+strings.Join(words(tree.Get(rule, "verbs")), ", "), targets...)
		}
	case holdsOnlyData(key):
		add("type", tree.GetString(body, "type"))
		for _, field := range []string{"data", "stringData", "binaryData"} {
			add(field, tree.SortedKeys(tree.GetMap(body, field))...)
		}
	case key.Group == "" && key.Kind == "Service":
		add("type", tree.GetString(body, "spec", "type"))
	}
	return facts
}
