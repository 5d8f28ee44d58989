package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
	"github.com/livediff/livediff/normalize"
)

// Modes returns the values of --mode.
func Modes() []string { return []string{"auto", "client-side", "server-side", "manifests"} }

// Formats returns the values of --output for a comparison.
func Formats() []string {
	var names []string
	for _, format := range report.Formats() {
		names = append(names, string(format))
	}
	return names
}

// parseMode also accepts the library's spelling, which the JSON report prints.
func parseMode(text string) (diff.Mode, error) {
	switch strings.ToLower(strings.ReplaceAll(text, "-", "")) {
	case "", "auto":
		return diff.Auto, nil
	case "clientside":
		return diff.ClientSide, nil
	case "serverside":
		return diff.ServerSide, nil
	case "manifests":
		return diff.Manifests, nil
	}
	return diff.Auto, oneOf("--mode", text, Modes()...)
}

func oneOf(flag, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %q: use one of %s", flag, value, strings.Join(choices, ", "))
}

// parseObjects reads KIND[.GROUP][/NAME] or KIND[.GROUP]/NAMESPACE/NAME. A kind
// in any case stands for its spelling among kinds.
func parseObjects(text string, kinds []string) (normalize.Selector, error) {
	var selector normalize.Selector
	parts := strings.Split(text, "/")
	kind, group, grouped := strings.Cut(parts[0], ".")
	if len(parts) > 3 || kind == "" || slices.Contains(parts, "") {
		return selector, fmt.Errorf("%q is not KIND[.GROUP], KIND/NAME or KIND/NAMESPACE/NAME", text)
	}
	selector.Kinds = []string{kind}
	for _, spelling := range kinds {
		if spelling != kind && strings.EqualFold(spelling, kind) {
			selector.Kinds = append(selector.Kinds, spelling)
		}
	}
	if grouped {
		selector.Groups = []string{group}
	}
	if len(parts) > 1 {
		selector.Names = parts[len(parts)-1:]
	}
	if len(parts) > 2 {
		selector.Namespaces = parts[1:2]
	}
	return selector, nil
}

// parseIgnore reads [OBJECTS:]PATH. A name may hold a colon, but not before . or /.
func parseIgnore(text string, kinds []string) (normalize.Rule, error) {
	rule := normalize.Rule{Name: "--ignore " + text, Ignore: []string{text}}
	if strings.HasPrefix(text, ".") || strings.HasPrefix(text, "/") {
		return rule, nil
	}
	for i := range len(text) - 1 {
		if text[i] == ':' && (text[i+1] == '.' || text[i+1] == '/') {
			var err error
			rule.Match, err = parseObjects(text[:i], kinds)
			rule.Ignore = []string{text[i+1:]}
			return rule, err
		}
	}
	return rule, nil // diff.New says what is wrong with the path
}

// splitNamespaces keeps an empty name, which stands for cluster-scoped objects.
func splitNamespaces(values []string) []string {
	var namespaces []string
	for _, value := range values {
		namespaces = append(namespaces, strings.Split(value, ",")...)
	}
	return namespaces
}
