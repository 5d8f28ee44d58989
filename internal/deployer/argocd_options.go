package deployer

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/object"
)

const argoSyncOptionsAnnotation = "argocd.argoproj.io/sync-options"

// ArgoCompareOptionsAnnotation holds the options of Argo CD's diff.
const ArgoCompareOptionsAnnotation = "argocd.argoproj.io/compare-options"

// The sync options that change what a sync sends.
const (
	optionClientSide      = "ServerSideApply=false"
	optionCreateNamespace = "CreateNamespace=true"
	optionFailOnShared    = "FailOnSharedResource=true"
	optionForce           = "Force=true"
	optionNoMigration     = "ClientSideApplyMigration=false"
	optionOutOfSyncOnly   = "ApplyOutOfSyncOnly=true"
	optionPruneLast       = "PruneLast=true"
	optionReplace         = "Replace=true"
	optionRespectIgnored  = "RespectIgnoreDifferences=true"
	optionServerSide      = "ServerSideApply=true"
	optionSkipDryRun      = "SkipDryRunOnMissingResource=true"
)

// ArgoOptions is a list of sync options, compare options, hook types or the like. Case counts.
type ArgoOptions []string

// ParseArgoOptions reads an annotation: items between commas, less the space around each.
func ParseArgoOptions(text string) (options ArgoOptions) {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			options = append(options, item)
		}
	}
	return options
}

func syncOptionsOf(obj *object.Object) ArgoOptions {
	return ParseArgoOptions(annotation(obj, argoSyncOptionsAnnotation))
}

// Has reports whether the list has an item.
func (o ArgoOptions) Has(item string) bool { return slices.Contains(o, item) }

// Value returns what follows "name=", or "".
func (o ArgoOptions) Value(name string) string {
	for _, item := range o {
		if key, value, _ := strings.Cut(item, "="); key == name {
			return value
		}
	}
	return ""
}

// WhyArgoOptionIsUnused returns why one of an Application's sync options does nothing, or "".
// It quotes no value.
func WhyArgoOptionIsUnused(option string) string {
	switch name, value, _ := strings.Cut(option, "="); name {
	case "Force":
		if value != "false" {
			return "Force is read only from an object's own annotation"
		}
	case "ApplyOutOfSyncOnly", "ClientSideApplyMigration", "CreateNamespace", "FailOnSharedResource", "PruneLast", "Replace",
		"RespectIgnoreDifferences", "ServerSideApply", "SkipDryRunOnMissingResource", "Validate":
		if value != "true" && value != "false" {
			return name + " is neither true nor false"
		}
	case "Delete", "Prune", "PrunePropagationPolicy":
	default:
		return name + " is not a setting that livediff knows"
	}
	return ""
}
