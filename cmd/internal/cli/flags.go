package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
)

// The values of --mode, --deployer and --live, the default first.
var (
	Modes     = []string{"auto", "client-side", "server-side", "update", "put", "manifests"}
	Deployers = []string{"auto", string(diff.Kubectl), string(diff.Helm), string(diff.Flux), string(diff.ArgoCD)}
	LiveSides = []string{"auto", "first", "second"}
)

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
	for _, mode := range []diff.Mode{diff.Auto, diff.ClientSide, diff.ServerSide, diff.Update, diff.Put, diff.Manifests} {
		if strings.EqualFold(cmp.Or(strings.ReplaceAll(text, "-", ""), "auto"), cmp.Or(string(mode), "auto")) {
			return mode, nil
		}
	}
	return diff.Auto, oneOf("--mode", text, Modes...)
}

func parseFailOn(values []string) (diff.FailOn, error) {
	if values == nil {
		return diff.DefaultFailOn, nil
	}
	failOn, err := diff.ParseFailOn(strings.Join(values, ","))
	if err != nil {
		return 0, fmt.Errorf("unknown --fail-on %w", err)
	}
	return failOn, nil
}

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

// newDiffer leaves the Go name of an option out of an error.
func newDiffer(opts diff.Options) (*diff.Differ, error) {
	differ, err := diff.New(opts)
	return differ, errors.Unwrap(err)
}

func oneOf(flag, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %q: use one of %s", flag, value, strings.Join(choices, ", "))
}

// splitAtCommas keeps an empty item, which as a namespace stands for cluster-scoped objects.
func splitAtCommas(values []string) (items []string) {
	for _, value := range values {
		items = append(items, strings.Split(value, ",")...)
	}
	return items
}
