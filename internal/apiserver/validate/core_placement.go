package validate

import (
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

// placement has the rules for where pods and volumes go.
func placement() group {
	weight := fields{"weight": between{1, 100}}
	oneValue := all{required{"values"}, fields{"values": maxItems(1)}}
	labelKeys := func(field string) rule {
		return all{fields{field: each(qualifiedName)}, without("labelSelector", forbidden{field})}
	}
	number := all{required{"value"}, fields{"value": pattern(`^-?\d+$`, "a whole number")}}
	mergedKeys, mergesSpread := onCreate(check(checkMergedKeys)), release.MatchLabelKeysInPodTopologySpreadSelectorMerge
	return group{
		"Toleration": all{
			fields{"key": qualifiedName},
			without("key", required{"operator"}, fields{"operator": enum{"Exists"}}),
			with("tolerationSeconds", required{"effect"}, fields{"effect": enum{"NoExecute"}}),
			when("operator", "Exists", forbidden{"value"}),
			ifOff(release.TaintTolerationComparisonOperators, fields{"operator": enum{"Equal", "Exists"}}),
			gated(release.TaintTolerationComparisonOperators, when("operator", "Gt", number), when("operator", "Lt", number)),
			onlyIf(func(p *place) bool { return p.text("operator") == "" || p.text("operator") == "Equal" }, fields{"value": labelValue}),
		},
		// A preference may have any values.
		"NodeSelector": since(32, fields{"nodeSelectorTerms": each(fields{"matchExpressions": each(fields{"values": each(labelValue)})})}),
		"NodeSelectorTerm": fields{
			"matchExpressions": each(fields{"key": qualifiedName}, operands(), when("operator", "Gt", oneValue), when("operator", "Lt", oneValue)),
			"matchFields":      each(oneValue, fields{"key": enum{"metadata.name"}, "operator": enum{"In", "NotIn"}, "values": each(subdomain)}),
		},
		"PreferredSchedulingTerm": weight,
		"WeightedPodAffinityTerm": weight,
		"PodAffinityTerm": all{
			fields{"topologyKey": qualifiedName, "namespaces": each(dnsLabel)},
			gated(release.MatchLabelKeysInPodAffinity, labelKeys("matchLabelKeys"), labelKeys("mismatchLabelKeys"), check(checkMismatchKeys), mergedKeys),
		},
		"TopologySpreadConstraint": all{
			fields{"maxSkew": positive}, labelKeys("matchLabelKeys"), ifOn(mergesSpread, mergedKeys), ifOff(mergesSpread, check(checkUnselectedKeys)),
			onlyIf(func(p *place) bool { return !p.Release.Lacks(release.MinDomainsInPodTopologySpread) },
				fields{"minDomains": positive}, unless("whenUnsatisfiable", "DoNotSchedule", forbidden{"minDomains"})),
		},
		"TopologySelectorTerm":             fields{"matchLabelExpressions": unique{"key"}},
		"TopologySelectorLabelRequirement": fields{"key": qualifiedName, "values": unique{}},
	}
}

func checkMismatchKeys(term *place) {
	mismatched := setOf(term.list("mismatchLabelKeys"))
	for key := range term.items("matchLabelKeys") {
		key.refuseIf(mismatched[key.text()], Duplicate, "must not also be in mismatchLabelKeys")
	}
}

// checkMergedKeys is for a new Pod. The server adds its labels under matchLabelKeys
// to the selector, and then refuses a key that is there twice.
func checkMergedKeys(term *place) {
	if term.isIn("Pod") {
		refuseSelected(term, func(key string) bool { return tree.Get(term.Object, "metadata", "labels", key) != nil })
	}
}

func checkUnselectedKeys(term *place) { refuseSelected(term, nil) }

// refuseSelected refuses the keys of matchLabelKeys that the selector has. isMerged, unless nil, picks the only ones that count.
func refuseSelected(term *place, isMerged func(key string) bool) {
	if !term.has("matchLabelKeys") {
		return
	}
	selected := setOf(term.list("labelSelector", "matchExpressions"), "key")
	for key := range term.items("matchLabelKeys") {
		name := key.text()
		if isMerged == nil || isMerged(name) {
			key.refuseIf(selected[name] || term.get("labelSelector", "matchLabels", name) != nil, Duplicate, "must not repeat, or also be in labelSelector")
			selected[name] = selected[name] || isMerged != nil
		}
	}
}
