package diff

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/tree"
)

// Apply returns the object that the server would store, last-applied and
// managedFields included, so that applies can be chained. A nil live is a create.
// An object that its deployer skips comes back as it is.
//
// Rules, Strict and exclusions do not affect it. It leaves out what needs a clock
// or an allocator: times, uid, a new address or port, a Pod's token volume. Nor does
// a new Pod get the priority of its class. A new Job's selector has a uid of zeros.
//
// If the server or the deployer would refuse the apply, the error is [ErrRefused], and
// gives the first of [Result.Refusals].
//
// The object holds real values, a Secret's too, and shares nothing with the inputs.
func (d *Differ) Apply(desired, live *unstructured.Unstructured) (stored *unstructured.Unstructured, err error) {
	if desired == nil {
		return nil, errors.New("desired is nil, so there is nothing to apply")
	}
	c, t := d.alone, task{desired: readInput(desired, desiredRole), live: readInput(live, liveRole)}
	t.id, err = c.identifyPair(&t.desired, &t.live)
	p := c.newPair(&t)
	var whole tree.Map
	if err == nil {
		err = guard.Run(func() (err error) { whole, err = p.apply(); return err })
	}
	if err != nil {
		failed := &Result{Key: Key(t.id), Position: d.locate(desired, "")}
		failed.Err = d.describe(err, failed)
		p.conceal.result(failed)
		return nil, failed.Err
	}
	return unstructuredCopy(whole), nil
}

func (p *pair) apply() (tree.Map, error) {
	if p.askPolicy(); p.Manifests {
		return nil, errors.New("the mode Manifests applies nothing")
	}
	var unused warnings // Compare gives them
	if err := p.detectDeployer(&unused); err != nil {
		return nil, err
	}
	if p.plan.Deletes {
		return nil, errors.New("the manifest has become a hook, so the deploy deletes the object")
	}
	if err := p.read(&unused); err != nil {
		return nil, err
	}
	if p.plan.Skip != "" && p.liveSource != nil {
		checked, err := canon.Check(p.Live.Root, catalog.Unknown)
		return p.inGivenVersion(checked.Map()), err
	}
	if err := p.requireKnown(p.desired); err != nil {
		return nil, err
	}
	p.sendsIgnored = true
	outcome := p.plan.Deploy(p.call.server, p.request(apiserver.Store))
	if refusals := p.shown(outcome.Refusals); len(refusals) > 0 {
		return nil, refusedError(refusals[0])
	}
	return p.inGivenVersion(outcome.Stored), outcome.Err
}

func refusedError(r Refusal) error {
	if r.Path == (Path{}) {
		return fmt.Errorf("%w: %s", ErrRefused, r.Message)
	}
	return fmt.Errorf("%w (%s): %s: %s", ErrRefused, r.Reason, r.Path, r.Message)
}
