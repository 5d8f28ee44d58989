package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/object"
)

// healthReport is the answer of livediff health.
type healthReport struct {
	total health.Status
	// verdicts holds the chosen objects, worst first.
	verdicts []*verdict
	// of holds all objects, since any may be a cause.
	of    map[*health.Assessment]*verdict
	byKey map[diff.Key]*verdict
	masks *mask.Set
	// listAll turns off the folding of healthy and superseded objects.
	listAll bool
	// unchecked tells of the kinds that could not be fetched.
	unchecked []string
}

type verdict struct {
	*health.Assessment
	object *unstructured.Unstructured
	key    diff.Key
	// result is the strict one if that was asked for.
	result  health.Result
	chosen  bool
	secrets *mask.Secrets
}

func newHealthReport(objects []*unstructured.Unstructured, chosen func(*unstructured.Unstructured) bool, opts diff.Options, masks *mask.Set, strict bool) *healthReport {
	r := &healthReport{total: health.None, of: make(map[*health.Assessment]*verdict, len(objects)), byKey: map[diff.Key]*verdict{}, masks: masks}
	for i, assessment := range health.AssessAll(objects, opts.Health...) {
		v := &verdict{assessment, objects[i], keyOf(objects[i]), assessment.Result, chosen(objects[i]), masks.ForObject(objects[i])}
		r.byKey[v.key] = v
		if strict {
			v.result = assessment.Strict()
		}
		if r.of[assessment] = v; v.chosen {
			r.verdicts = append(r.verdicts, v)
		}
		if v.chosen && !v.Superseded {
			r.total = health.Worst(r.total, v.result.Status)
		}
	}
	for _, v := range r.verdicts {
		r.concealResult(v)
	}
	slices.SortStableFunc(r.verdicts, func(a, b *verdict) int {
		return cmp.Or(health.Compare(b.result.Status, a.result.Status), object.ID(a.key).Compare(object.ID(b.key)))
	})
	return r
}

func isTroubled(status health.Status) bool { return health.Compare(status, health.Suspended) > 0 }

func (r *healthReport) writeText(w io.Writer, color bool) error {
	trees, rest := r.trees()
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	lines, folded := slices.Concat(trees...), ""
	if len(lines) > maxUnfoldedLines && !r.listAll {
		lines, folded = foldHealthy(lines)
	}
	for _, line := range layOut(lines, color) {
		_, _ = out.WriteString(line)
	}
	if folded != "" {
		_, _ = out.WriteString(paintStatus(health.Healthy, color) + "  " + display.Line(folded) + "\n")
	}
	if rest != "" {
		_, _ = out.WriteString(display.Faint.Paint(rest, color) + "\n")
	}
	for _, sentence := range r.unchecked {
		_, _ = out.WriteString("Warning: " + display.Line(sentence) + "\n")
	}
	return out.Flush()
}

// writeMarkdown puts the trees in code blocks, where an object's text stays text.
// No line can close one, since each starts with a verdict or with spaces.
func (r *healthReport) writeMarkdown(w io.Writer, inputFailed bool) error {
	// GitHub refuses a comment of more than 65,536 characters.
	const maxTroubledBytes, maxWellBytes = 45_000, 15_000
	var troubled, well []healthLine
	trees, rest := r.trees()
	for _, lines := range trees {
		if slices.ContainsFunc(lines, func(l healthLine) bool { return l.status == "" || isTroubled(l.status) }) {
			troubled = append(troubled, lines...)
		} else {
			well = append(well, lines...)
		}
	}
	text := "### Health: " + string(r.total) + "\n"
	if inputFailed {
		text += "\nSome of the input could not be read.\n"
	}
	if counts := r.counts(); counts != "" {
		text += "\n" + counts + ".\n"
	}
	if len(troubled) > 0 {
		text += "\n" + codeBlock(layOut(troubled, false), maxTroubledBytes)
	}
	if len(well) > 0 {
		text += "\n<details><summary>Healthy and suspended</summary>\n\n" + codeBlock(layOut(well, false), maxWellBytes) + "\n</details>\n"
	}
	if rest != "" {
		text += "\n" + rest + "\n"
	}
	for _, sentence := range r.unchecked {
		text += "\n" + codeBlock([]string{"Warning: " + display.Line(sentence) + "\n"}, maxWellBytes)
	}
	_, err := io.WriteString(w, text)
	return err
}

// counts spells "2 Degraded, 7 Healthy".
func (r *healthReport) counts() string {
	var parts []string
	counted := slices.DeleteFunc(slices.Clone(r.verdicts), func(v *verdict) bool { return v.Superseded || v.result.Status == health.None })
	n := 0
	for i, v := range counted {
		if n++; i+1 == len(counted) || counted[i+1].result.Status != v.result.Status {
			parts, n = append(parts, fmt.Sprintf("%d %s", n, v.result.Status)), 0
		}
	}
	return strings.Join(parts, ", ")
}

func codeBlock(lines []string, maxBytes int) string {
	var body strings.Builder
	for i, line := range lines {
		if body.Len()+len(line) > maxBytes {
			body.WriteString("... " + display.Count(len(lines)-i, "more line") + " omitted, to fit a comment\n")
			break
		}
		body.WriteString(line)
	}
	return "```text\n" + body.String() + "```\n"
}

// writeJSON uses the keys of a comparison's JSON report.
func (r *healthReport) writeJSON(w io.Writer) error {
	type result struct {
		Group           string         `json:"group"`
		Kind            string         `json:"kind"`
		Namespace       string         `json:"namespace"`
		Name            string         `json:"name"`
		Health          health.Result  `json:"health"`
		Superseded      bool           `json:"superseded,omitempty"`
		Causes          []health.Cause `json:"causes,omitempty"`
		ResourceVersion string         `json:"resourceVersion,omitempty"`
	}
	results := make([]result, len(r.verdicts))
	for i, v := range r.verdicts {
		results[i] = result{v.key.Group, v.key.Kind, v.key.Namespace, v.key.Name, v.result, v.Superseded, r.causesOf(v), v.result.ResourceVersion}
		results[i].Health.ResourceVersion = ""
	}
	return display.JSON(w, struct {
		Version   int           `json:"version"`
		Health    health.Status `json:"health"`
		Results   []result      `json:"results"`
		Unchecked []string      `json:"unchecked,omitempty"`
	}{1, r.total, results, r.unchecked})
}
