package validate

import "math"

const (
	exempt = "exempt"
	// A hand of queues is dealt from a hash with this many bits.
	maxHandBits = 60
)

func flowcontrol() group {
	const wildcard = alone("*")
	verbs := all{wildcard, each(enum{"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy", "*"})}
	shares := fields{"nominalConcurrencyShares": nonNegative, "lendablePercent": between{0, 100}, "borrowingLimitPercent": nonNegative}
	isOrdinary := func(p *place) bool { return p.objectName() != exempt }
	return group{
		"FlowSchemaSpec": all{
			fields{"matchingPrecedence": between{1, 10000}},
			provided(isOrdinary, "unless the name is exempt", fields{"matchingPrecedence": atLeast(2)}),
		},
		"FlowDistinguisherMethod":             fields{"type": enum{"ByUser", "ByNamespace"}},
		"PriorityLevelConfigurationReference": fields{"name": subdomain},
		"PolicyRulesWithSubjects":             atLeastOne{"resourceRules", "nonResourceRules"},
		"Subject":                             union("kind", map[string]string{"User": "user", "Group": "group", "ServiceAccount": "serviceAccount"}),
		"ServiceAccountSubject":               fields{"name": subdomain.or("*"), "namespace": dnsLabel},
		"ResourcePolicyRule": all{
			fields{"verbs": verbs, "apiGroups": wildcard, "resources": wildcard, "namespaces": all{wildcard, each(dnsLabel.or("*"))}},
			unless("clusterScope", true, required{"namespaces"}),
		},
		"NonResourcePolicyRule": fields{"verbs": verbs, "nonResourceURLs": all{
			wildcard, each(pattern(`^(\*|(/[^/ *]+)*(/[^/ *]+|/\*?))$`, "'*', or a path without spaces or '//', which may end in '/*'")),
		}},

		"PriorityLevelConfigurationSpec": all{
			union("type", map[string]string{"Limited": "limited", "Exempt": ""}), when("type", "Limited", forbidden{"exempt"}),
			provided(isOrdinary, "unless the name is exempt", fields{"type": enum{"Limited"}}),
		},
		"LimitedPriorityLevelConfiguration": shares,
		"ExemptPriorityLevelConfiguration":  fields{"nominalConcurrencyShares": nonNegative, "lendablePercent": between{0, 100}},
		"LimitResponse":                     union("type", map[string]string{"Queue": "queuing", "Reject": ""}),
		"QueuingConfiguration": all{
			fields{"queues": between{1, 10_000_000}, "handSize": positive, "queueLengthLimit": positive},
			notAbove("handSize", "queues"), check(checkHandSize),
		},
	}
}

func checkHandSize(queuing *place) {
	queues, _ := queuing.integer("queues")
	hand, _ := queuing.integer("handSize")
	queuing.at("handSize").refuseIf(math.Log2(float64(queues))*float64(hand) > maxHandBits, Invalid, "times log2 of queues, must be at most 60")
}
