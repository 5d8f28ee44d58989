package diff

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/base/parallel"
)

// Validate judges each manifest as a create, on all cores. Its results are in the
// order given, with one for each manifest, repeated or malformed ones too. Each is Valid,
// Refused, Stalled, Excluded or Unknown. A manifest that is Unknown for its shape has
// refusals too. One of a custom kind with no CRD is Unknown, with [ErrNoCRD], unless
// Options.AllowUnchecked is set. A nil is passed over.
//
// The deployer is kubectl unless the Options name another, and none skips an
// object. CRDs among the manifests describe the kinds that Options.Schemas lacks, and
// the Namespaces, limits, quotas and policies among them guard the rest.
func (d *Differ) Validate(manifests []*unstructured.Unstructured) *Report {
	inputs := d.readInputs(manifests, desiredRole)
	c, warnings := d.newSetCall(slices.DeleteFunc(slices.Clone(inputs), func(in input) bool {
		_, known := d.server.Schemas.ServedVersions(in.Group, in.Kind)
		return known
	}), nil, inputs)
	c.validates = true
	groups := make([]*group, len(inputs))
	for i := range inputs {
		groups[i] = &group{id: c.place(inputs[i].ID, false), desired: []*input{&inputs[i]}}
		if inputs[i].err != nil {
			groups[i].err = inputs[i].fault(inputs[i].err)
		}
	}
	c.begin(&matching{groups: groups}, View{})
	results := make([]*Result, len(inputs))
	parallel.Each(len(inputs), func(i int) {
		t := task{id: groups[i].id, desired: inputs[i], err: groups[i].err, member: &groups[i].member}
		if results[i] = c.run(&t, nil); isMisshapen(results[i].Err) {
			results[i].judged = &judgement{refusals: c.pastMisshapen(t, results[i].Err)}
		}
	})
	parallel.Each(len(results), func(i int) { results[i].Status, results[i].Err = results[i].validity() })
	report := NewReport(results...)
	report.Results, report.Warnings = results, warnings
	if report.Status == InSync { // there is nothing to judge
		report.Status = Valid
	}
	return report
}

func (r *Result) validity() (Status, error) {
	switch judged := r.judgement(); {
	case r.Status != Missing:
		return r.Status, r.Err
	case len(judged.refusals) > 0:
		return Refused, nil
	case len(judged.stalls) > 0:
		return Stalled, nil
	case r.pair().lacksCRD() && !r.pair().options().AllowUnchecked:
		return Unknown, &Error{Key: r.Key, Position: r.Position, Err: fmt.Errorf("%w, so only its metadata was checked", ErrNoCRD)}
	}
	return Valid, nil
}

func (p *pair) lacksCRD() bool {
	if !p.kind.Inferred {
		return false
	}
	_, isBuiltin := catalog.FindServed(p.Desired.APIVersion, p.Kind)
	return !isBuiltin
}
