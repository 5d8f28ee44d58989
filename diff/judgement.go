package diff

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// judgement is why a pair's deploy would fail, as a Result shows it.
type judgement struct {
	refusals  []Refusal
	stalls    []Stall
	unchecked warnings
	// recreated says that the deployer answers a refusal by deleting the object.
	recreated bool
}

// judge sends the pair's requests through all of the server's checks, once.
func (p *pair) judge() *judgement {
	if done := p.judged.Load(); done != nil {
		return done
	}
	j := &judgement{}
	// Of two dumps, a server has accepted both.
	if areDumps := p.Manifests && (p.Desired.FromCluster() || p.desiredSource == nil) && (p.Live.FromCluster() || p.liveSource == nil); !areDumps {
		if err := guard.Run(func() error { return p.fillJudgement(j) }); err != nil {
			j.unchecked.add(WarnUnfinished, nil, p.conceal.secrets.Text("the checks did not finish: "+err.Error()))
		}
	}
	p.judged.Store(j)
	p.memo.Forget()
	return j
}

func (p *pair) fillJudgement(j *judgement) error {
	var response apiserver.Response
	switch request := p.request(apiserver.Validate); {
	case p.mode() == Update && p.plan.Tool == nil && p.options().Strict:
		// The controller sends the prediction, which also undoes hand edits.
		response = p.call.server.Write(p.putRequest(p.predicted))
	case p.desiredSource != nil:
		request.Original = p.original
		outcome := p.plan.Deploy(p.call.server, request)
		response, j.recreated = outcome.Response, outcome.Recreated
	default:
		request.Verb = apiserver.Delete
		response = p.call.server.Write(request)
	}
	j.refusals = p.shown(response.Refusals)
	unchecked, err := response.Unchecked, response.Err
	if len(j.refusals) == 0 && err == nil {
		var more []apiserver.Unchecked
		j.stalls, more, err = p.stalls()
		j.stalls, unchecked = append(p.heldBack(j.recreated), j.stalls...), append(unchecked, more...)
	}
	for _, u := range unchecked {
		j.unchecked.add(WarnUnchecked, u.Path, u.Message)
	}
	p.conceal.warnings(j.unchecked)
	return err
}

// judgeUnsent gives the deployer's own refusals of a manifest that has not been read.
func (p *pair) judgeUnsent(manifest *unstructured.Unstructured) *judgement {
	j := &judgement{}
	for _, r := range p.plan.UnsentRefusals {
		position := p.call.differ.locate(manifest, r.Path.Pointer())
		j.refusals = append(j.refusals, Refusal{Path: pathOf(r.Path), Reason: RefusalReason(r.Reason), Message: r.Message, Position: position})
	}
	p.conceal.refusals(j.refusals)
	return j
}

// shown sorts, places and masks refusals whose paths are named.
func (p *pair) shown(found []apiserver.Refusal) (refusals []Refusal) {
	for _, r := range found {
		refusals = append(refusals, Refusal{Path: pathOf(r.Path), Reason: RefusalReason(r.Reason), Message: r.Message, Position: p.position(r.Path)})
	}
	// The server's steps overlap, and the first to speak of a place is the most precise.
	slices.SortStableFunc(refusals, func(a, b Refusal) int { return comparePointers(a.Path.Pointer(), b.Path.Pointer()) })
	refusals = slices.CompactFunc(refusals, func(a, b Refusal) bool {
		return a.Path == b.Path && (a.Message == b.Message || a.Reason == RefusedWrongType || b.Reason == RefusedWrongType)
	})
	p.conceal.refusals(refusals)
	return refusals
}

// position returns where the manifest sets a field, or its nearest parent.
func (p *pair) position(path paths.Path) Position {
	if p.options().Locate == nil || p.desiredSource == nil {
		return p.call.differ.locate(p.liveSource, "")
	}
	written := inManifest(path, p.desired, p.kind.Root)
	// The search stops before a null, and before status.
	if len(written) < len(path) && !path[len(written)].IsItem {
		written = append(written, path[len(written)])
	}
	return p.call.differ.locate(p.desiredSource, written.Pointer())
}

// comparePointers orders item 2 before item 10.
func comparePointers(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "/"), strings.Split(b, "/"), func(a, b string) int {
		if strings.Trim(a+b, "0123456789") == "" {
			return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
		}
		return cmp.Compare(a, b)
	})
}

// observer is a pair as an apiserver.Observer: it shows content as the pair's rules do.
type observer pair

// Name takes an ignored field for one that the cluster has, whatever the schemas say.
func (o *observer) Name(path paths.Path, content tree.Map) (paths.Path, bool) {
	return o.config.Name(path, content)
}

// Changes leaves out what rules ignore only for a caller who sends Result.Manifest or a
// patch. A deployer knows nothing of the rules, and sends such a field all the same.
func (o *observer) Changes(old, next tree.Map) (changes []apiserver.Change, err error) {
	config, err := (*pair)(o).configFor(old, next)
	if config.PathsOnly = true; o.sendsIgnored {
		config.Rules = config.Rules.Neutral()
	}
	outcome := config.Compare(old, next)
	for _, d := range outcome.Changes {
		changes = append(changes, apiserver.Change{Path: d.Path, Frozen: d.Immutable})
	}
	for _, list := range outcome.Reordered {
		changes = append(changes, apiserver.Change{Path: list, Reorders: true})
	}
	return changes, err
}

// Quotable tells where nothing is masked. A message that a rule computes from a
// masked value may hold any part of it in any spelling, so no search would find it.
func (o *observer) Quotable(old, next tree.Map) func(paths.Path) bool {
	masked := sync.OnceValues(func() (after tree.Map, oldHasSecrets bool) {
		config := (*pair)(o).fullConfig()
		before, after := o.conceal.secrets.Objects(config.Masked(old, nil, paths.Before), config.Masked(next, nil, paths.After))
		return after, !tree.Equal(before, old)
	})
	return func(path paths.Path) bool {
		after, oldHasSecrets := masked()
		return !oldHasSecrets && tree.Equal(path.Get(after, paths.After), path.Get(next, paths.After))
	}
}
