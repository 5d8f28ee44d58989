package validate

import (
	"math"
	"strings"
)

const maxUserPriority = 1_000_000_000

func scheduling() group { return group{"PriorityClass": onCreate(check(checkPriority))} }

func checkPriority(class *place) {
	switch name := class.objectName(); {
	case name == "system-cluster-critical" || name == "system-node-critical":
	case strings.HasPrefix(name, "system-"):
		class.at("metadata", "name").refuse(Forbidden, `must not start with "system-"`)
	default:
		between{math.MinInt32, maxUserPriority}.apply(class.at("value"))
	}
}
