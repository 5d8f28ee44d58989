package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/tree"
)

// HealthFlags are the flags of livediff health.
type HealthFlags struct {
	InputFlags
	Namespace, Output, Selector, Color string
	Exclude                            []string
	All, Strict, ShowSecrets           bool
}

// HealthFormats lists the values of --output for livediff health.
var HealthFormats = []string{"text", "markdown", "json"}

// Health judges live objects, writes the verdicts worst first and returns the
// worst. The error is ErrReported if some input was bad.
func (c Console) Health(flags HealthFlags, paths []string) (health.Status, error) {
	color, colorErr := c.useColor(flags.Color)
	selected, selectorErr := parseSelection(flags.Selector)
	read, readErr := c.readOptions(flags.InputFlags, paths)
	opts, configErr := loadConfig(flags.Config)
	if err := errors.Join(oneOf("--output", flags.Output, HealthFormats...), colorErr, selectorErr, readErr, configErr); err != nil {
		return health.Unknown, err
	}
	in := c.loadOnlyInput(read, paths)
	if in.unusable() {
		return health.Unknown, ErrReported
	}
	if len(in.Objects) == 0 && !flags.AllowEmpty { // nothing to judge must not pass a gate
		if in.Coverage != nil {
			return health.Unknown, errors.New(in.name + " has nothing to judge: check the namespace, or add --allow-empty")
		}
		return health.Unknown, fmt.Errorf("%s: %w", in.name, manifest.ErrEmpty)
	}
	objects := c.newest(in.Objects)
	chosen, err := chooseForHealth(objects, flags, selected)
	if err != nil {
		return health.Unknown, err
	}
	masks, err := masksAmong(objects, opts.Rules, c.passwordSchemas(objects), flags.ShowSecrets)
	if err != nil {
		return health.Unknown, err
	}
	report := newHealthReport(objects, withoutContext(chosen, in.Coverage), opts, masks, flags.Strict)
	report.listAll = flags.All
	if in.err != nil {
		report.total = health.Unknown
	}
	if in.Coverage != nil {
		if report.unchecked = describeFailures(slices.Concat(in.Coverage.Failed, in.Coverage.Unread)); len(in.Coverage.Failed) > 0 {
			report.total = health.Worst(report.total, health.Unknown)
		}
	}
	switch flags.Output {
	case "json":
		err = report.writeJSON(c.Stdout)
	case "markdown":
		err = report.writeMarkdown(c.Stdout, in.err != nil)
	default:
		err = report.writeText(c.Stdout, color)
	}
	if err != nil {
		return report.total, fmt.Errorf("writing the report: %w", err)
	}
	if hint := dumpHint(objects, report.verdicts); hint != "" && in.Coverage == nil {
		c.say("hint", hint)
	}
	if in.err != nil {
		return report.total, ErrReported
	}
	return report.total, nil
}

// newest keeps one snapshot of each stored object. Objects with no
// resourceVersion cannot be ordered, so unless they are equal each is judged.
func (c Console) newest(objects []*unstructured.Unstructured) []*unstructured.Unstructured {
	var kept []*unstructured.Unstructured
	places := map[diff.Key]int{}
	for _, obj := range objects {
		key := keyOf(obj)
		if place, seen := places[key]; seen {
			if tree.Equal(kept[place].Object, obj.Object) {
				continue
			}
			if old, current := kept[place].GetResourceVersion(), obj.GetResourceVersion(); old != "" && current != "" && old != current {
				if cmp.Or(cmp.Compare(len(current), len(old)), cmp.Compare(current, old)) > 0 {
					kept[place] = obj
				}
				c.say("warning", key.String()+" is given twice; the newer snapshot is judged")
				continue
			}
		}
		places[key] = len(kept)
		kept = append(kept, obj)
	}
	return kept
}

// dumpHint suggests a kubectl command if an object is unhealthy and the dump lacks Pods or Events.
func dumpHint(objects []*unstructured.Unstructured, verdicts []*verdict) string {
	var hasPods, hasEvents bool
	for _, obj := range objects {
		hasPods = hasPods || keyOf(obj).Kind == "Pod"
		hasEvents = hasEvents || keyOf(obj).Kind == "Event"
	}
	var namespaces []string
	wantsPods := false
	for _, v := range verdicts {
		if isTroubled(v.result.Status) && !v.Superseded && v.key.Namespace != "" {
			namespaces = append(namespaces, v.key.Namespace)
			// If the dump's Events explain a workload, it may simply have no Pods.
			isWorkload := tree.GetMap(v.object.Object, "spec", "template") != nil
			wantsPods = wantsPods || isWorkload && !hasPods && (!hasEvents || len(v.Causes()) == 0)
		}
	}
	if len(namespaces) == 0 || hasEvents && !wantsPods {
		return ""
	}
	lacks, where := "Events", "-A"
	if wantsPods {
		lacks = "Pods"
	}
	// The name goes into a command that will be pasted.
	if namespaces = slices.Compact(namespaces); len(namespaces) == 1 && len(validation.IsDNS1123Label(namespaces[0])) == 0 {
		where = "-n " + namespaces[0]
	}
	return "the dump has no " + lacks + ", where causes are found; add these to it: kubectl get all,pvc,endpointslices,events " + where + " -o yaml"
}
