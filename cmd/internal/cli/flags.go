package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
)

// Modes returns the values of --mode.
func Modes() []string {
	return []string{"auto", "client-side", "server-side", "update", "put", "manifests"}
}

// Deployers returns the values of --deployer.
func Deployers() []string {
	return []string{"auto", string(diff.Kubectl), string(diff.Helm), string(diff.Flux), string(diff.ArgoCD)}
}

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
	case "update":
		return diff.Update, nil
	case "put":
		return diff.Put, nil
	case "manifests":
		return diff.Manifests, nil
	}
	return diff.Auto, oneOf("--mode", text, Modes()...)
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

// splitNamespaces keeps an empty name, which stands for cluster-scoped objects.
func splitNamespaces(values []string) []string {
	var namespaces []string
	for _, value := range values {
		namespaces = append(namespaces, strings.Split(value, ",")...)
	}
	return namespaces
}
