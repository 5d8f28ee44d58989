package difftest

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/normalize"
)

// forms is an object's canonical form with and without the values of a Secret and of mask rules.
type forms struct{ shown, masked tree.Map }

func formsOf(obj *unstructured.Unstructured, opts Options) (forms, error) {
	options := normalize.Options{Schemas: opts.Schemas, Rules: opts.Rules, Status: opts.Status, MaskSecrets: true}
	masked, err := normalize.Object(obj, options)
	if err != nil {
		return forms{}, err
	}
	options.ShowSecrets, options.MaskSecrets = true, false
	shown, err := normalize.Object(obj, options)
	if err != nil {
		return forms{}, err
	}
	return forms{shown.Object, masked.Object}, nil
}

const placeholder = "<volatile>"

// steadier takes volatile text out of objects.
type steadier struct {
	opts    Options
	matched map[*regexp.Regexp]bool
	err     error
}

func newSteadier(opts Options) *steadier {
	return &steadier{opts: opts, matched: map[*regexp.Regexp]bool{}}
}

// forms is formsOf with a placeholder for volatile text.
func (s *steadier) forms(obj *unstructured.Unstructured) (forms, error) {
	f, err := formsOf(obj, s.opts)
	if err != nil || len(s.opts.Volatile) == 0 {
		return f, err
	}
	steady := forms{tree.GetMap(s.value(f.shown, f.masked)), tree.GetMap(s.value(f.masked, f.masked))}
	if s.err != nil || tree.Equal(steady.shown, f.shown) {
		return f, s.err
	}
	// The order of a set may have depended on that text. The masked form is sorted
	// separately, since a mask rule may match only the object's real name.
	if f, err = formsOf(&unstructured.Unstructured{Object: steady.shown}, s.opts); err != nil {
		return forms{}, err
	}
	masked, err := formsOf(&unstructured.Unstructured{Object: steady.masked}, s.opts)
	return forms{f.shown, masked.masked}, err
}

// written returns an object as it is, with a placeholder for volatile text.
func (s *steadier) written(obj *unstructured.Unstructured) (tree.Map, error) {
	checked, err := canon.Check(tree.Without(obj.Object, "metadata", "managedFields"), catalog.Unknown)
	if err != nil {
		return nil, err
	}
	return tree.GetMap(newSteadier(s.opts).value(checked.Value, checked.Value)), nil
}

// value replaces volatile text in v, except in secrets. masked is v with those masked.
func (s *steadier) value(v, masked any) any {
	switch v := v.(type) {
	case string:
		if v != masked || tree.IsPlaceholder(v) {
			return v
		}
		return s.text(v)
	case []any:
		others := tree.GetList(masked)
		return tree.MapItems(v, func(i int, item any) any {
			if i >= len(others) {
				return item
			}
			return s.value(item, others[i])
		})
	case tree.Map:
		out := make(tree.Map, len(v))
		for key, child := range v {
			out[s.text(key)] = s.value(child, tree.Get(masked, key))
		}
		if len(out) < len(v) {
			s.err = errors.New("two keys of a map differ only by volatile text")
		}
		return out
	}
	return v
}

func (s *steadier) text(text string) string {
	// The spans are all found first, so that no expression sees a placeholder.
	var spans [][]int
	for _, expression := range s.opts.Volatile {
		for _, match := range expression.FindAllStringSubmatchIndex(text, -1) {
			if len(match) > 2 {
				match = match[2:]
			}
			for span := range slices.Chunk(match, 2) {
				if span[0] < span[1] {
					spans, s.matched[expression] = append(spans, span), true
				}
			}
		}
	}
	slices.SortFunc(spans, slices.Compare)
	var out strings.Builder
	done := 0
	for _, span := range spans {
		if span[0] >= done {
			out.WriteString(text[done:span[0]] + placeholder)
		}
		done = max(done, span[1])
	}
	return out.String() + text[done:]
}

// unused describes each expression that has matched nothing.
func (s *steadier) unused() []string {
	var messages []string
	for _, expression := range s.opts.Volatile {
		if !s.matched[expression] {
			messages = append(messages, "the volatile expression "+expression.String()+" matched no text")
		}
	}
	return messages
}
