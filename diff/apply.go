package diff

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apply"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Apply returns the object that the server would store, last-applied and
// managedFields included, so that applies can be chained. A nil live is a create.
// An object that its deployer skips comes back as it is.
//
// Rules, Strict and exclusions do not affect it. It leaves out what needs a clock
// or an allocator: times, uid, a new address or port, a Pod's token volume. A new
// Job's selector has a uid of zeros.
//
// It is an error if the apply changes an immutable field, or conflicts with another
// manager. Values are not validated: [Result.Refusals] does that.
//
// The object holds real values, a Secret's too, and shares nothing with the inputs.
func (d *Differ) Apply(desired, live *unstructured.Unstructured) (stored *unstructured.Unstructured, err error) {
	if desired == nil {
		return nil, errors.New("desired is nil, so there is nothing to apply")
	}
	t := task{desired: readInput(desired, desiredRole), live: readInput(live, liveRole)}
	t.id, err = d.identifyPair(&t.desired, &t.live)
	subject := d.begin(&t)
	var whole tree.Map
	if err == nil {
		err = guard.Run(func() (err error) { whole, err = d.apply(&t, subject); return err })
	}
	if err != nil {
		failed := &Result{Key: Key(t.id), Position: d.locate(desired, "")}
		failed.Err = d.describe(err, failed)
		t.conceal.result(failed)
		return nil, failed.Err
	}
	return &unstructured.Unstructured{Object: tree.GetMap(tree.Copy(whole))}, nil
}

func (d *Differ) apply(t *task, subject *rules.Subject) (tree.Map, error) {
	policy := d.policyFor(t)
	if d.options.Mode == Manifests || policy.Mode == Manifests {
		return nil, errors.New("the mode Manifests applies nothing")
	}
	var unused warnings // Compare gives them
	dep, err := d.deploymentOf(t, subject, policy, &unused)
	if err != nil {
		return nil, err
	}
	if dep.plan.Deletes {
		return nil, errors.New("the manifest has become a Helm hook, so the upgrade deletes the object")
	}
	p, err := d.newPair(t, subject, dep, &unused)
	if err != nil {
		return nil, err
	}
	if p.plan.Skip != "" && p.liveSource != nil {
		checked, err := canon.Check(p.Live.Root, catalog.Unknown)
		return checked.Map(), err
	}
	request := p.newRequest(&unused)
	if p.plan.Anew {
		request.Live = &apply.Target{}
	}
	outcome, err := apply.Run(&request)
	if err != nil {
		return nil, err
	}
	if immutable := p.firstImmutable(&request, outcome.Object); immutable != nil {
		if !p.plan.Recreates {
			return nil, fmt.Errorf("%s: the field is immutable, so the server would refuse the update", immutable)
		}
		request.Live = &apply.Target{}
		if outcome, err = apply.Run(&request); err != nil {
			return nil, err
		}
	}
	switch conflicts, err := apply.Conflicts(&request, &outcome); {
	case err != nil:
		return nil, err
	case len(conflicts) > 0:
		path, _ := p.config.Name(conflicts[0].Path, outcome.Object)
		return nil, fmt.Errorf("%s: %s", path, describeConflict(conflicts[0]))
	case p.plan.Refusal != "":
		return nil, errors.New(p.plan.Refusal)
	}
	return apply.Whole(&request, &outcome)
}

// firstImmutable returns a change that the server would refuse, whatever the rules say, or nil.
func (p *pair) firstImmutable(request *apply.Request, next tree.Map) paths.Path {
	if request.Live.Canonical == nil {
		return nil
	}
	bare := compare.Config{Type: p.kind.Root, Rules: p.config.Rules.Neutral(), NullIsAbsent: p.kind.Inferred}
	for _, d := range bare.Compare(p.live.Canonical, next).Changes {
		if p.isImmutable(d, next, p.liveStatus()) {
			return d.Path
		}
	}
	return nil
}
