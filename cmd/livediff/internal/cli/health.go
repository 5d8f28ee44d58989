package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
)

// HealthFlags are the flags of livediff health.
type HealthFlags struct {
	InputFlags
	Output, Selector, Color string
}

type verdict struct {
	key    diff.Key
	result health.Result
}

// Health judges live objects, writes the verdicts worst first and returns the
// worst. The error is ErrReported if some input was bad.
func (c Console) Health(flags HealthFlags, paths []string) (health.Status, error) {
	color, colorErr := c.useColor(flags.Color)
	selected, selectorErr := parseSelection(flags.Selector)
	read, readErr := c.readOptions(flags.InputFlags, paths)
	opts, configErr := loadConfig(flags.Config)
	if err := errors.Join(oneOf("--output", flags.Output, "text", "json"), colorErr, selectorErr, readErr, configErr); err != nil {
		return health.Unknown, err
	}
	in := c.loadShowing(read, paths)
	if in.unusable() {
		return health.Unknown, ErrReported
	}
	if !flags.AllowEmpty { // nothing to judge must not pass a gate
		if len(in.Objects) == 0 {
			return health.Unknown, fmt.Errorf("%s: %w", in.name, manifest.ErrEmpty)
		}
		if err := selected.check(in.Objects); err != nil {
			return health.Unknown, err
		}
	}
	verdicts, total := judge(c.newest(in.Objects), selected, opts.Health)
	if in.err != nil {
		total = health.Unknown
	}
	var err error
	if flags.Output == "json" {
		err = writeHealthJSON(c.Stdout, verdicts, total)
	} else {
		err = writeHealthText(c.Stdout, verdicts, color)
	}
	if err != nil {
		return total, fmt.Errorf("writing the report: %w", err)
	}
	if in.err != nil {
		return total, ErrReported
	}
	return total, nil
}

func judge(objects []*unstructured.Unstructured, selected selection, custom []health.Func) ([]verdict, health.Status) {
	var verdicts []verdict
	total := health.None
	for _, obj := range objects {
		if selected.has(obj) {
			result := health.Assess(obj, custom...)
			verdicts = append(verdicts, verdict{keyOf(obj), result})
			total = health.Worst(total, result.Status)
		}
	}
	slices.SortStableFunc(verdicts, func(a, b verdict) int {
		return cmp.Or(health.Compare(b.result.Status, a.result.Status), compareKeys(a.key, b.key))
	})
	return verdicts, total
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
			if old, current := resourceVersion(kept[place]), resourceVersion(obj); old != "" && current != "" && old != current {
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

func resourceVersion(obj *unstructured.Unstructured) string {
	return tree.GetString(obj.Object, "metadata", "resourceVersion")
}

func writeHealthText(w io.Writer, verdicts []verdict, color bool) error {
	const maxColumn = 60
	width := 0
	for _, v := range verdicts {
		if n := len(v.key.String()); n <= maxColumn {
			width = max(width, n)
		}
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	for _, v := range verdicts {
		status := fmt.Sprintf("%-*s", len(health.Progressing), v.result.Status)
		rest := v.key.String()
		if grounds := display.Grounds(v.result); grounds != "" {
			rest = fmt.Sprintf("%-*s  %s", width, rest, grounds)
		}
		_, _ = fmt.Fprintf(out, "%s  %s\n", display.OfHealth(v.result.Status).Paint(status, color), display.Line(rest))
	}
	return out.Flush()
}

// writeHealthJSON uses the keys of a comparison's JSON report.
func writeHealthJSON(w io.Writer, verdicts []verdict, total health.Status) error {
	type result struct {
		Group           string        `json:"group"`
		Kind            string        `json:"kind"`
		Namespace       string        `json:"namespace"`
		Name            string        `json:"name"`
		Health          health.Result `json:"health"`
		ResourceVersion string        `json:"resourceVersion,omitempty"`
	}
	results := make([]result, len(verdicts))
	for i, v := range verdicts {
		results[i] = result{v.key.Group, v.key.Kind, v.key.Namespace, v.key.Name, v.result, v.result.ResourceVersion}
		results[i].Health.ResourceVersion = ""
	}
	return display.JSON(w, struct {
		Version int           `json:"version"`
		Health  health.Status `json:"health"`
		Results []result      `json:"results"`
	}{1, total, results})
}
