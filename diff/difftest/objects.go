package difftest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/internal/typed"
	"github.com/livediff/livediff/normalize"
)

// Objects fails the test unless got means the same as the manifests in the
// golden file at path. The failure names each object and path that differs.
// Having no objects at all is a failure, since a broken render looks like that.
func Objects(t testing.TB, path string, got []*unstructured.Unstructured, opts Options) {
	t.Helper()
	set, err := newObjectSet(got, opts)
	if err != nil {
		t.Errorf("%s: cannot compare what the test produced: %v", path, err)
		return
	}
	if set.masked > 0 {
		t.Logf("%s: the secret values of %s are not compared", path, display.Count(set.masked, "object"))
	}
	for _, obj := range set.objects {
		if _, _, repeats := set.secrets[idOf(obj).Stored()].Values(obj.Object, nil); repeats {
			t.Logf("%s: %s has a secret value at a path that is not masked, so the golden file holds it: mask that path with a rule",
				path, display.Line(idOf(obj).String()))
		}
	}
	for _, message := range set.unused {
		if opts.FailOnUnused {
			t.Errorf("%s: %s", path, message)
		} else {
			t.Logf("%s: %s", path, message)
		}
	}
	switch {
	case opts.FailOnUnused && len(set.unused) > 0: // an update would write what a mistyped rule fails to mask
	case !opts.Subset:
		check(t, path, set)
	default:
		if err := compareFile(path, set); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// Typed is [Objects] for objects such as *appsv1.Deployment, or a slice of an
// interface such as client.Object.
func Typed[T runtime.Object](t testing.TB, path string, got []T, opts Options) {
	t.Helper()
	objects := make([]*unstructured.Unstructured, len(got))
	for i, obj := range got {
		var err error
		if objects[i], err = typed.Convert(obj, opts.Scheme); err != nil {
			t.Errorf("%s: cannot compare what the test produced: %v", path, err)
			return
		}
	}
	Objects(t, path, objects, opts)
}

// Manifests is [Objects] for YAML or JSON text, such as helm template prints.
func Manifests(t testing.TB, path string, got []byte, opts Options) {
	t.Helper()
	set, err := manifest.Read("got", bytes.NewReader(got), manifest.Options{})
	for _, note := range set.Notes {
		t.Logf("%s", note)
	}
	if err != nil {
		t.Errorf("%s: cannot read what the test produced: %v", path, err)
		return
	}
	Objects(t, path, set.Objects, opts)
}

// objectSet holds objects in canonical form, masked, and sorted by identity.
type objectSet struct {
	differ  *diff.Differ
	opts    Options
	objects []*unstructured.Unstructured
	// secrets hides in a failure what the canonical form leaves, such as a password in a URL.
	secrets map[object.ID]*mask.Secrets
	masked  int
	unused  []string
}

func newObjectSet(objects []*unstructured.Unstructured, opts Options) (*objectSet, error) {
	if len(objects) == 0 {
		return nil, manifest.ErrEmpty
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
	compiled, err := rules.Compile(opts.Rules)
	if err != nil {
		return nil, err
	}
	set := &objectSet{differ: differ, opts: opts, secrets: map[object.ID]*mask.Secrets{}}
	masks, steady, names := mask.NewSet(compiled).AmongObjects(objects), newSteadier(opts), map[object.ID]string{}
	for _, obj := range objects {
		f, err := steady.forms(obj)
		if err != nil {
			return nil, err
		}
		if f.hasSecret() {
			set.masked++
		}
		kept := &unstructured.Unstructured{Object: f.masked}
		id, name := idOf(kept), idOf(obj).Name
		if other, taken := names[id]; taken && other != name {
			return nil, fmt.Errorf("%s: the names %q and %q differ only by volatile text", id, other, name)
		}
		set.objects, names[id] = append(set.objects, kept), name
		set.secrets[id.Stored()] = masks.ForObject(obj)
	}
	slices.SortStableFunc(set.objects, func(a, b *unstructured.Unstructured) int { return idOf(a).Compare(idOf(b)) })
	unused, err := unusedRules(objects, compiled, opts)
	set.unused = slices.Concat(unused, steady.unused())
	return set, err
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

func idOf(obj *unstructured.Unstructured) object.ID {
	read, _ := object.Read(obj.Object) // the ID is as complete as it can be even with an error
	return read.ID
}

func (s *objectSet) encode() ([]byte, error) {
	out := []byte("# A golden file. To update it, run the test with " + updateVariable + "=1.\n")
	for _, obj := range s.objects {
		text, err := display.Manifest(obj.Object)
		if err != nil {
			return nil, err
		}
		out = append(append(out, "---\n"...), text...)
	}
	return out, nil
}

// goldenObject is an object of a golden file.
type goldenObject struct{ written, canonical tree.Map }

func (s *objectSet) differences(path string, text []byte) ([]string, error) {
	file, err := manifest.Read(path, bytes.NewReader(text), manifest.Options{})
	if err != nil {
		return nil, err
	}
	golden, got := map[object.ID]goldenObject{}, map[object.ID]tree.Map{}
	for _, obj := range file.Objects {
		canonical, err := s.readGolden(obj)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", file.Locate(obj, "").Line, err)
		}
		golden[idOf(canonical).Stored()] = goldenObject{obj.Object, canonical.Object}
	}
	for _, obj := range s.objects {
		got[idOf(obj).Stored()] = obj.Object
	}
	var found []string
	for _, result := range s.differ.CompareAll(s.objects, diff.View{Objects: file.Objects}).Results {
		id := object.ID(result.Key).Stored()
		if result.Status == diff.Excluded && !tree.Equal(golden[id].canonical, got[id]) && (!s.opts.Subset || golden[id].written != nil) {
			found = append(found, display.Line(result.Key.String())+": is not as in the golden file") // one of Helm's records
		}
		if s.opts.Status {
			result.Changes = append(result.Changes, statusChanges(golden[id].canonical, got[id])...)
		}
		if s.opts.Subset {
			if result.Status == diff.Missing {
				continue
			}
			result.Changes = slices.DeleteFunc(result.Changes, func(c diff.Change) bool { return !asserts(golden[id].written, c) })
		}
		for i := range result.Changes {
			change, secrets := &result.Changes[i], s.secrets[id]
			change.Path = diff.Path(secrets.Path(paths.Printed(change.Path)))
			change.From, change.To, _ = secrets.Values(change.From, change.To)
		}
		found = append(found, describeResult(result)...)
	}
	return found, nil
}

// readGolden returns the canonical form of an object that holds no secret.
func (s *objectSet) readGolden(golden *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	f, err := formsOf(golden, s.opts)
	if err != nil {
		return nil, err
	}
	// The canonical form has no last-applied annotation, which is a copy of the values.
	lastApplied := tree.GetString(golden.Object, "metadata", "annotations", object.LastAppliedAnnotation)
	if f.hasSecret() || object.IsSecret(golden.Object) && lastApplied != "" && lastApplied != tree.Masked {
		return nil, fmt.Errorf("%s: %w", idOf(golden), errHoldsSecret)
	}
	return &unstructured.Unstructured{Object: f.masked}, nil
}
