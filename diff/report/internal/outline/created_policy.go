package outline

import (
	"cmp"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/tree"
)

func isNetworkPolicy(key diff.Key) bool {
	return key.Group == "networking.k8s.io" && key.Kind == "NetworkPolicy"
}

// policyFacts says which pods a NetworkPolicy isolates, and what it still allows.
func policyFacts(spec tree.Map) []fact {
	facts := []fact{{"isolates", []string{selected("pods", spec["podSelector"])}}}
	for _, direction := range words(spec["policyTypes"]) {
		field, peersField := "ingress", "from"
		if direction == "Egress" {
			field, peersField = "egress", "to"
		}
		rules := tree.GetList(spec, field)
		if len(rules) == 0 {
			facts = append(facts, fact{field, []string{"none"}})
		}
		for _, rule := range rules {
			var ports, peers []string
			for _, port := range tree.GetList(rule, "ports") {
				ports = append(ports, portText(port))
			}
			for _, peer := range tree.GetList(rule, peersField) {
				peers = append(peers, peerText(tree.GetMap(peer)))
			}
			if peers == nil {
				peers = []string{"anywhere"}
			}
			name := field + " on " + cmp.Or(strings.Join(ports, ", "), "any port") + " " + peersField
			for _, peer := range peers { // a selector may have commas of its own
				facts = append(facts, fact{name, []string{peer}})
			}
		}
	}
	return facts[:min(len(facts), layout.MaxRunLines)]
}

func portText(port any) string {
	text := cmp.Or(strings.Join(append(words(tree.Get(port, "port")), words(tree.Get(port, "endPort"))...), "-"), "any port")
	if protocol := tree.GetString(port, "protocol"); protocol != "" && protocol != "TCP" {
		return text + "/" + protocol
	}
	return text
}

func peerText(peer tree.Map) string {
	if block := peer["ipBlock"]; block != nil {
		return strings.Join(append(words(tree.Get(block, "cidr")), words(tree.Get(block, "except"))...), " except ")
	}
	text := selected("pods", peer["podSelector"])
	if namespaces := peer["namespaceSelector"]; namespaces != nil {
		return text + " in " + selected("namespaces", namespaces)
	}
	return text
}

func selected(what string, selector any) string {
	var terms []string
	labels := tree.GetMap(selector, "matchLabels")
	for _, key := range tree.SortedKeys(labels) {
		terms = append(terms, key+"="+tree.GetString(labels[key]))
	}
	for _, expression := range tree.GetList(selector, "matchExpressions") {
		terms = append(terms, layout.Inline(expression))
	}
	if terms == nil {
		return "all " + what
	}
	return what + " " + strings.Join(terms, ",")
}
