package cli

import (
	"fmt"
	"strconv"
	"strings"
)

// readFeatureGates reads the items of --feature-gates as kube-apiserver does.
func readFeatureGates(items []string) (map[string]bool, error) {
	gates := map[string]bool{}
	for _, item := range items {
		if strings.TrimSpace(item) == "" {
			continue
		}
		name, value, _ := strings.Cut(item, "=")
		isOn, err := strconv.ParseBool(strings.TrimSpace(value))
		if err != nil {
			return nil, fmt.Errorf("--feature-gates: %q must be NAME=true or NAME=false", item)
		}
		gates[strings.TrimSpace(name)] = isOn
	}
	return gates, nil
}
