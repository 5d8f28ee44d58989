package diff

import (
	"slices"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
)

// ChartSource is where a manifest stands in a Helm chart. Path is that of the render's
// "# Source:" line. InList says that the manifest is an item of a List, whose
// ListAnnotations Helm reads in place of the item's.
type ChartSource object.ChartSource

// withVerdicts adds what deployers found of their own records and settings. That holds for
// the whole deploy, so no inclusion or exclusion leaves it out.
func (c *call) withVerdicts(results []*Result) []*Result {
	for _, verdict := range c.settings.Verdicts() {
		result := &Result{Key: Key(verdict.ID), Status: Excluded, Deployer: Deployer(verdict.Tool.Name), Health: health.Result{Status: health.None}}
		if g := c.set.byID[verdict.Stored()]; g != nil && len(g.live) > 0 {
			result.Position, result.ResourceVersion = c.differ.locate(g.live[0].source, ""), g.live[0].ResourceVersion()
		}
		result.judged = &judgement{}
		for _, r := range verdict.Refusals {
			result.judged.refusals = append(result.judged.refusals, Refusal{Reason: RefusalReason(r.Reason), Message: r.Message, Position: result.Position})
		}
		if verdict.Err != nil {
			result.Status, result.Err = Unknown, &Error{Key: result.Key, InLive: true, Position: result.Position, Err: errorOf(ErrMalformed, "%w", verdict.Err)}
		}
		results = append(slices.DeleteFunc(results, func(r *Result) bool { return r == nil || (r.Key == result.Key && r.Status == Excluded) }), result)
	}
	return results
}

// restoreLiveCRDs lets the cluster's CRD describe its kind where the deployer never sends the manifest's.
func (c *call) restoreLiveCRDs(groups []*group) {
	for _, g := range groups {
		if g.id.Kind != catalog.CRDKind || g.err != nil || len(g.desired) == 0 || len(g.live) == 0 || c.differ.options.Mode == Manifests {
			continue
		}
		if evidence := c.evidenceOf(g); deployer.Detect(&evidence).IsUnsent {
			_ = c.addCRD(g.live[0]) // loadCRDs has warned of a fault
		}
	}
}
