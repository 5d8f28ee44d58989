package difftest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/normalize"
)

// objectSet holds what a test produced, sorted by identity.
type objectSet struct {
	differ  *diff.Differ
	opts    Options
	members []member
	byID    map[object.ID]member
	// masks knows the secrets of all members.
	masks *mask.Set
	// masked counts the members that have any.
	masked int
	// failures and remarks are about the objects themselves, whatever they are compared with.
	failures, remarks []string
}

// member is one object. written is as it was given, and hidden is its canonical form
// masked as in any report. Volatile text is replaced in all.
type member struct {
	forms
	written, hidden tree.Map
	secrets         *mask.Secrets
}

func newObjectSet(objects []*unstructured.Unstructured, opts Options) (*objectSet, error) {
	if slices.Contains(objects, nil) {
		return nil, errors.New("an object is nil")
	}
	compiled, err := opts.compile()
	if err != nil {
		return nil, err
	}
	// The canonical form sorts every set, so a golden file cannot hold their order.
	all := append(slices.Clip(opts.Rules), normalize.Rule{Name: rules.PresetAnySetOrder, Preset: rules.PresetAnySetOrder})
	// A field manager of no known deployer keeps hooks and kept objects from being skipped.
	differ, err := diff.New(diff.Options{Mode: diff.Manifests, FieldManager: "difftest", Schemas: opts.Schemas, Rules: all})
	if err != nil {
		return nil, err
	}
	// Masking could hide a conflict between two objects of one name, so look first.
	results := differ.CompareAll(objects, diff.View{}).Results
	var errs []error
	for _, result := range results {
		errs = append(errs, result.Err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	set := &objectSet{differ: differ, opts: opts, byID: map[object.ID]member{}, masks: mask.NewSet(compiled, (*catalog.Set)(opts.Schemas)).AmongObjects(objects)}
	steady, names := newSteadier(opts), map[object.ID]string{}
	for _, obj := range objects {
		m := member{secrets: set.masks.ForObject(obj)}
		if m.forms, err = steady.forms(obj); err != nil {
			return nil, m.secrets.Error(err)
		}
		if m.written, err = steady.written(obj); err != nil {
			return nil, m.secrets.Error(err)
		}
		if m.hidden, _ = m.secrets.Objects(m.masked, nil); !tree.Equal(m.hidden, m.shown) {
			set.masked++
		}
		id, name := idOf(m.hidden), idOf(obj.Object).Name
		if other, taken := names[id]; taken && other != name {
			return nil, fmt.Errorf("%s: the names %q and %q differ only by volatile text", id, other, name)
		}
		set.members, set.byID[id.Stored()], names[id] = append(set.members, m), m, name
	}
	slices.SortStableFunc(set.members, func(a, b member) int { return idOf(a.hidden).Compare(idOf(b.hidden)) })
	unused, unusedErr := unusedRules(objects, compiled, opts)
	if set.remarks = slices.Concat(unused, steady.unused()); opts.FailOnUnused {
		set.failures, set.remarks = set.remarks, nil
	}
	refused, err := refusals(objects, opts)
	set.failures = append(set.failures, refused...)
	return set, errors.Join(unusedErr, err)
}

// objects returns one form of each member.
func (s *objectSet) objects(form func(member) tree.Map) []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, len(s.members))
	for i, m := range s.members {
		objects[i] = &unstructured.Unstructured{Object: form(m)}
	}
	return objects
}

// refusals says why a server would not create the objects, if the options ask for that.
func refusals(objects []*unstructured.Unstructured, opts Options) (found []string, err error) {
	if !opts.FailOnRefused {
		return nil, nil
	}
	differ, err := diff.New(diff.Options{Schemas: opts.Schemas, Rules: opts.Rules, CEL: opts.CEL})
	if err != nil {
		return nil, err
	}
	for _, result := range differ.Validate(objects).Results {
		for _, refusal := range result.Refusals() {
			found = append(found, display.Line(fmt.Sprintf("%s would be refused: %s", result.Key, strings.TrimPrefix(refusal.Path.String()+": "+refusal.Message, ": "))))
		}
	}
	return found, nil
}

// unusedRules looks at the objects as written and in canonical form. Unlike a
// comparison, it sees status where that counts.
func unusedRules(objects []*unstructured.Unstructured, set rules.Set, opts Options) ([]string, error) {
	if len(opts.Rules) == 0 {
		return nil, nil
	}
	usage := set.Usage()
	for _, obj := range objects {
		source, readErr := object.Read(obj.Object)
		written, checkErr := canon.Check(source.Content(source.APIVersion, source.Namespace), catalog.Unknown)
		f, formErr := formsOf(obj, Options{Schemas: opts.Schemas, Status: opts.Status})
		if err := errors.Join(readErr, checkErr, formErr); err != nil {
			return nil, err
		}
		usage.Note(&rules.Subject{ID: source.ID, Desired: source}, nil, written.Map(), f.shown)
	}
	return usage.Unused(), nil
}

func idOf(obj tree.Map) object.ID {
	read, _ := object.Read(obj) // the ID is as complete as it can be even with an error
	return read.ID
}

func (s *objectSet) encode() ([]byte, error) {
	out := []byte("# A golden file. To update it, run the test with " + updateVariable + "=1.\n")
	for _, m := range s.members {
		text, err := display.Manifest(m.hidden)
		if err != nil {
			return nil, err
		}
		out = append(append(out, "---\n"...), text...)
	}
	return out, nil
}
