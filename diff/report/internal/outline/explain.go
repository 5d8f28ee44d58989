package outline

import (
	"fmt"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
)

// explanation is one line about differences that do not count.
type explanation struct {
	path diff.Path // zero for the bookkeeping
	Text string
}

// explanations returns, if they are asked for, a line for each dismissal, and one for
// all the bookkeeping, which every live object has and which would bury the rest.
func (o Options) explanations(result *diff.Result) []explanation {
	if !o.Explain {
		return nil
	}
	var all []explanation
	var bookkeeping []string
	var why diff.Dismissal
	for _, d := range result.Dismissed() {
		if d.Reason == diff.ReasonServer && d.Desired == nil && d.Live == nil && (bookkeeping == nil || d.Message == why.Message) {
			bookkeeping, why = append(bookkeeping, d.Path.String()), d
		} else {
			all = append(all, explanation{d.Path, dismissalText(d)})
		}
	}
	if bookkeeping != nil {
		all = append(all, explanation{Text: fmt.Sprintf("%s: %s [%s]", strings.Join(bookkeeping, ", "), why.Message, why.Reason)})
	}
	return all
}

func dismissalText(d diff.Dismissal) string {
	var facts []string
	if d.Desired != nil {
		facts = append(facts, "desired "+layout.Clip(layout.Inline(d.Desired)))
	}
	if d.Live != nil {
		facts = append(facts, "live "+layout.Clip(layout.Inline(d.Live)))
	}
	if d.Manager != "" && !strings.Contains(d.Message, d.Manager) {
		facts = append(facts, "set by "+d.Manager)
	}
	if d.Rule != "" && !strings.Contains(d.Message, d.Rule) {
		facts = append(facts, "rule "+d.Rule)
	}
	text := fmt.Sprintf("%s: %s [%s]", d.Path, d.Message, d.Reason)
	if len(facts) > 0 {
		text += " (" + strings.Join(facts, "; ") + ")"
	}
	return text
}
