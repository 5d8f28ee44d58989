package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

// NormalizeFlags are the flags of livediff normalize.
type NormalizeFlags struct {
	InputFlags
	Output      string
	CRDs        []string
	ShowSecrets bool
}

// Normalize writes the canonical form of each object, in the order of their
// keys. The error is ErrReported if some object is left out.
func (c Console) Normalize(flags NormalizeFlags, paths []string) error {
	read, readErr := c.readOptions(flags.InputFlags, paths, flags.CRDs)
	settings, configErr := loadConfig(flags.Config)
	if err := errors.Join(oneOf("--output", flags.Output, "yaml", "json"), readErr, configErr); err != nil {
		return err
	}
	schemas, found, err := c.withCRDFiles(settings.Schemas, read, flags.CRDs)
	if err != nil {
		return err
	}
	in := c.loadOnlyInput(read, paths)
	if in.unusable() {
		return ErrReported
	}
	if schemas, err = found.Describe(schemas, in.Objects); err != nil {
		return err
	}
	objects, failures := normalizeAll(in, normalize.Options{
		Schemas: cmp.Or(schemas, schema.Builtin()), Rules: settings.Rules, NoRecommended: settings.NoRecommended, ShowSecrets: flags.ShowSecrets, MaskSecrets: !flags.ShowSecrets,
	})
	c.Error(failures)
	write := writeYAML
	if flags.Output == "json" {
		write = writeList
	}
	if err := write(c.Stdout, objects); err != nil {
		return fmt.Errorf("writing the objects: %w", err)
	}
	if in.err != nil || failures != nil {
		return ErrReported
	}
	return nil
}

func normalizeAll(in input, opts normalize.Options) ([]map[string]any, error) {
	var errs []error
	fail := func(obj *unstructured.Unstructured, err error) {
		errs = append(errs, fmt.Errorf("%s: %w", in.Locate(obj, ""), err))
	}
	for _, crd := range crdsAmong(in.Objects) { // one at a time, so that a bad one costs no other
		if schemas, err := opts.Schemas.WithCRDs(crd); err != nil {
			fail(crd, err)
		} else {
			opts.Schemas = schemas
		}
	}
	sorted := slices.SortedStableFunc(slices.Values(in.Objects), func(a, b *unstructured.Unstructured) int {
		return object.ID(keyOf(a)).Compare(object.ID(keyOf(b)))
	})
	masks, err := masksAmong(sorted, opts.Rules, opts.Schemas, opts.ShowSecrets)
	if err != nil {
		return nil, err
	}
	objects := make([]map[string]any, 0, len(sorted))
	for _, obj := range sorted {
		secrets := masks.ForObject(obj)
		if canonical, err := normalize.Object(obj, opts); err != nil {
			fail(obj, secrets.Error(err))
		} else {
			shown, _ := secrets.Objects(canonical.Object, nil)
			objects = append(objects, shown)
		}
	}
	return objects, errors.Join(errs...)
}

func writeYAML(w io.Writer, objects []map[string]any) error {
	var out bytes.Buffer
	for i, obj := range objects {
		if i > 0 {
			out.WriteString("---\n")
		}
		text, err := display.Manifest(obj)
		if err == nil {
			text, err = display.YAML(text)
		}
		if err != nil {
			return err
		}
		out.Write(text)
	}
	_, err := out.WriteTo(w)
	return err
}

// writeList writes one object as it is and any other number as a List, as kubectl does.
func writeList(w io.Writer, objects []map[string]any) error {
	if len(objects) == 1 {
		return display.JSON(w, objects[0])
	}
	return display.JSON(w, map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})
}
