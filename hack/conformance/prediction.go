package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/cel"
	"github.com/livediff/livediff/diff/helm"
	"github.com/livediff/livediff/schema"
)

// prediction is all that livediff says of an exchange. It is plain data, so that
// a fault can be planted in it.
type prediction struct {
	err      error
	status   diff.Status
	refusals []foreseen
	// immutable and skipped are the places of changes that livediff says the server
	// would refuse, and that the deployer would not make.
	immutable, skipped []path
	// The object after the deploy, from Result.Predicted, Result.Patch and
	// Differ.Apply. A create has only the last.
	predicted, patched, applied object
}

type foreseen struct {
	at      path
	message string
}

// evaluator is shared, so that each rule is compiled once.
var evaluator = cel.New()

func wrap(obj object) *unstructured.Unstructured {
	if obj == nil {
		return nil
	}
	return &unstructured.Unstructured{Object: obj}
}

// question returns what a user of the workflow would give to livediff.
func (c *trial) question() (desired object, options diff.Options, err error) {
	if c.Live != nil {
		var records []*unstructured.Unstructured
		for _, record := range c.Releases {
			records = append(records, wrap(record))
		}
		return c.Desired, helm.Load(records...).Apply(c.workflow.options), nil
	}
	desired, options = c.Desired, *c.workflow.createOptions
	switch {
	case c.workflow.has(releases):
		options.Namespace = namespace
		name := get[string](c.Stored, "metadata", "annotations", releaseNameKey)
		options, err = helm.Load().Upgrade(cmp.Or(name, "refused"), options)
	case options.Deployer == diff.Flux:
		// Nothing live names the Kustomization yet, but "flux build" prints its labels.
		desired = clone(desired)
		addLabel(desired, fluxGroup+"/name", fluxName)
		addLabel(desired, fluxGroup+"/namespace", fluxNamespace)
	}
	return desired, options, err
}

func (c *trial) predict(schemas *schema.Set) prediction {
	desired, options, err := c.question()
	if err != nil {
		return prediction{err: err}
	}
	// The server counts a list's order, so the rules that dismiss it are off.
	options.Schemas, options.NoRecommended = schemas, true
	options.KubeVersion, options.FeatureGates, options.CEL = fmt.Sprintf("1.%d", c.minor), c.gates, evaluator
	differ, err := diff.New(options)
	if err != nil {
		return prediction{err: err}
	}
	result, err := differ.Compare(wrap(desired), wrap(c.Live))
	if result == nil {
		return prediction{err: err}
	}
	p := prediction{status: result.Status, err: errors.Join(err, result.Err)}
	for _, refusal := range result.Refusals() {
		p.refusals = append(p.refusals, foreseen{pathOfPointer(refusal.Path.Pointer()), refusal.Message})
	}
	for _, warning := range result.Unchecked() {
		if strings.Contains(warning.Message, "panic") {
			p.err = errors.New(warning.Message)
		}
	}
	for _, change := range result.Changes {
		if change.Immutable {
			p.immutable = append(p.immutable, pathOfPointer(change.Path.Pointer()))
		}
	}
	for _, warning := range result.Warnings {
		if warning.Code == diff.WarnSkippedChange {
			p.skipped = append(p.skipped, pathOfPointer(warning.Path.Pointer()))
		}
	}
	if p.err != nil || p.refusals != nil {
		return p
	}
	var errs [3]error
	if c.Live != nil {
		p.predicted, errs[0] = asJSON(result.Predicted())
		p.patched, errs[1] = patched(result, c.Live)
	}
	p.applied, errs[2] = asJSON(differ.Apply(wrap(desired), wrap(c.Live)))
	p.err = errors.Join(errs[:]...)
	return p
}

func asJSON(obj *unstructured.Unstructured, err error) (object, error) {
	if err != nil {
		return nil, err
	}
	return decode(encode(obj.Object))
}

func patched(result *diff.Result, live object) (object, error) {
	text, err := result.Patch()
	if err != nil {
		return nil, fmt.Errorf("the patch: %w", err)
	}
	patch, err := jsonpatch.DecodePatch(text)
	if err == nil {
		text, err = patch.Apply(encode(live))
	}
	if err != nil {
		return nil, fmt.Errorf("applying the patch: %w", err)
	}
	return decode(text)
}
