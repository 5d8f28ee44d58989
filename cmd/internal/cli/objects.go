package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/normalize"
)

// builtinShortNames is what kubectl api-resources lists, and psp from older releases.
var builtinShortNames = map[string][]string{
	"CertificateSigningRequest": {"csr"}, "ComponentStatus": {"cs"}, "ConfigMap": {"cm"}, "CronJob": {"cj"},
	"CustomResourceDefinition": {"crd", "crds"}, "DaemonSet": {"ds"}, "Deployment": {"deploy"}, "Endpoints": {"ep"},
	"Event": {"ev"}, "HorizontalPodAutoscaler": {"hpa"}, "IPAddress": {"ip"}, "Ingress": {"ing"}, "LimitRange": {"limits"},
	"Namespace": {"ns"}, "NetworkPolicy": {"netpol"}, "Node": {"no"}, "PersistentVolume": {"pv"}, "PersistentVolumeClaim": {"pvc"},
	"Pod": {"po"}, "PodDisruptionBudget": {"pdb"}, "PodSecurityPolicy": {"psp"}, "PriorityClass": {"pc"}, "ReplicaSet": {"rs"},
	"ReplicationController": {"rc"}, "ResourceQuota": {"quota"}, "Service": {"svc"}, "ServiceAccount": {"sa"},
	"StatefulSet": {"sts"}, "StorageClass": {"sc"}, "VolumeAttributesClass": {"vac"},
}

// kindNames maps what kubectl accepts for a kind, in lower case, to the kinds in the input.
type kindNames map[string][]schema.GroupKind

func kindNamesOf(objects []*unstructured.Unstructured) kindNames {
	names, seen := kindNames{}, map[schema.GroupKind]bool{}
	for _, obj := range objects {
		key := keyOf(obj)
		kind := schema.GroupKind{Group: key.Group, Kind: key.Kind}
		if seen[kind] {
			continue
		}
		seen[kind] = true
		// Only discovery knows a plural for sure, so each regular one is accepted.
		names.add(kind, key.Kind, key.Kind+"s", key.Kind+"es", strings.TrimSuffix(key.Kind, "y")+"ies")
		if _, builtin := new(catalog.Set).Scope(key.Group, key.Kind); builtin {
			names.add(kind, builtinShortNames[key.Kind]...)
		}
	}
	for _, crd := range crdsAmong(objects) {
		var kind schema.GroupKind
		kind.Group, kind.Kind = catalog.Defines(crd.Object)
		declared := tree.GetMap(crd.Object, "spec", "names")
		for _, name := range append([]any{declared["plural"], declared["singular"]}, tree.GetList(declared, "shortNames")...) {
			names.add(kind, tree.GetString(name))
		}
	}
	return names
}

func (n kindNames) add(kind schema.GroupKind, names ...string) {
	for _, name := range names {
		if name = strings.ToLower(name); !slices.Contains(n[name], kind) {
			n[name] = append(n[name], kind)
		}
	}
}

// checkIncludedKinds refuses kubectl's names, such as "deploy", in a rule file's
// include. They would match nothing, and leave those objects uncompared.
func checkIncludedKinds(include []normalize.Selector, kinds kindNames) error {
	var written []string
	for _, selector := range include {
		written = append(written, selector.Kinds...)
	}
	for _, kind := range written {
		meant := kinds[strings.ToLower(kind)]
		if len(meant) > 0 && !slices.ContainsFunc(meant, func(gk schema.GroupKind) bool { return slices.Contains(written, gk.Kind) }) {
			return fmt.Errorf("the inclusion of the kind %q matches no object: write %s", kind, meant[0].Kind)
		}
	}
	return nil
}

// parseSelectors reads the values of --include or --exclude. As with kubectl, commas make a list.
func parseSelectors(flag string, values []string, kinds kindNames) ([]normalize.Selector, error) {
	var selectors []normalize.Selector
	for _, text := range splitAtCommas(values) {
		selector, err := parseObjects(text, kinds)
		if err != nil {
			return nil, fmt.Errorf("bad %s: %w", flag, err)
		}
		selectors = append(selectors, selector)
	}
	return selectors, nil
}

var leadingVersion = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?(\.|$)`)

// parseObjects reads KIND[.GROUP][/NAME] or KIND[.GROUP]/NAMESPACE/NAME.
func parseObjects(text string, kinds kindNames) (normalize.Selector, error) {
	var selector normalize.Selector
	parts := strings.Split(text, "/")
	kind, group, grouped := strings.Cut(parts[0], ".")
	if len(parts) > 3 || kind == "" || slices.Contains(parts, "") {
		return selector, fmt.Errorf("%q is not KIND[.GROUP], KIND/NAME or KIND/NAMESPACE/NAME", text)
	}
	for _, meant := range kinds[strings.ToLower(kind)] {
		selector.Kinds, selector.Groups = append(selector.Kinds, meant.Kind), append(selector.Groups, meant.Group)
	}
	if selector.Kinds == nil { // a glob, or a kind that the input lacks
		selector.Kinds = []string{kind}
	}
	if grouped {
		selector.Groups = []string{group}
		if version := leadingVersion.FindString(group); version != "" { // deployments.v1.apps
			selector.Groups = append(selector.Groups, group[len(version):])
		}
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
func parseIgnore(text string, kinds kindNames) (normalize.Rule, error) {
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
