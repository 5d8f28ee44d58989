package custom

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/openapi"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// checkValue applies the constraints on a value itself, and reports whether it
// has the schema's type.
func (w *walker) checkValue(v any, s *openapi.Schema) bool {
	if want, fits := hasType(v, s); !fits {
		w.refuse(WrongType, canon.Mismatch{Want: want, Found: tree.Describe(v)}.WithAdvice())
		return false
	}
	// The server refuses null for an enum, but kubectl drops nulls before it sends.
	if s.Enum != nil && v != nil && !s.Enum.Has(v) {
		w.refuse(validate.Unsupported, "must be one of "+s.Enum.Text)
	}
	switch v := v.(type) {
	case string:
		w.checkString(v, s)
	case int64, float64:
		w.checkNumber(v, s)
	case []any:
		w.checkList(v, s)
	case tree.Map:
		w.checkMap(v, s)
	}
	return true
}

// typeWords has the schema's types as tree.Describe calls them.
var typeWords = map[string]string{"string": "a string", "number": "a number", "boolean": "a boolean", "array": "a list", "object": "a map"}

func hasType(v any, s *openapi.Schema) (want string, fits bool) {
	_, isString := v.(string)
	_, isInteger := v.(int64)
	switch {
	case v == nil && s.Nullable:
		return "", true
	case s.IntOrString:
		return "an integer or a string", isInteger || isString
	case s.Type == "integer":
		return "an integer", isInteger
	}
	want = typeWords[s.Type]
	return want, want == "" || want == tree.Describe(v)
}

func (w *walker) checkCount(count int, bounds openapi.Bounds, noun string) {
	counted := func(n int64) string {
		if n == 1 {
			return "1 " + noun
		}
		return fmt.Sprintf("%d %ss", n, noun)
	}
	switch {
	case int64(count) < bounds.Min:
		w.refuse(validate.Invalid, "must have at least "+counted(bounds.Min))
	case bounds.Max >= 0 && int64(count) > bounds.Max:
		w.refuse(validate.TooLarge, "must have at most "+counted(bounds.Max))
	}
}

func (w *walker) checkString(text string, s *openapi.Schema) {
	w.checkCount(utf8.RuneCountInString(text), s.Length, "character")
	if s.Pattern != nil {
		if pattern, err := s.Pattern.Compile(); err != nil {
			w.skip(w.path, "the CRD's pattern is not a regular expression: "+openapi.Brief(s.Pattern.Text))
		} else if !pattern.MatchString(text) {
			w.refuse(validate.Invalid, "must match "+openapi.Brief(s.Pattern.Text))
		}
	}
	if want, fits := hasFormat(text, s.Format); !fits {
		w.refuse(WrongType, "must be "+want)
	}
}

func (w *walker) checkNumber(v any, s *openapi.Schema) {
	_, isInteger := v.(int64)
	// The server drops a limit's fraction to compare an integer with it.
	limit := func(limit any) float64 {
		if isInteger {
			return math.Trunc(openapi.Float(limit))
		}
		return openapi.Float(limit)
	}
	number := openapi.Float(v)
	outside := func(words string, limit any) {
		w.refuse(validate.Invalid, fmt.Sprintf("must be %s %s", words, tree.AppendScalar(nil, limit)))
	}
	switch {
	case s.Minimum != nil && s.ExclusiveMinimum && number <= limit(s.Minimum):
		outside("more than", s.Minimum)
	case s.Minimum != nil && number < limit(s.Minimum):
		outside("at least", s.Minimum)
	case s.Maximum != nil && s.ExclusiveMaximum && number >= limit(s.Maximum):
		outside("less than", s.Maximum)
	case s.Maximum != nil && number > limit(s.Maximum):
		outside("at most", s.Maximum)
	case limit(s.MultipleOf) > 0 && !isMultiple(v, limit(s.MultipleOf)):
		outside("a multiple of", s.MultipleOf)
	}
}

func isMultiple(v any, factor float64) bool {
	if whole, ok := v.(int64); ok {
		return whole%int64(factor) == 0
	}
	const tolerance = 1e-9
	quotient := openapi.Float(v) / factor
	return math.Abs(quotient-math.Round(quotient)) <= 2*tolerance*math.Abs(quotient)
}

func (w *walker) checkList(items []any, s *openapi.Schema) {
	w.checkCount(len(items), s.ItemCount, "item")
	if len(items) < 2 || !s.IsSet && s.Keys == nil {
		return
	}
	first := make(map[string]int, len(items))
	for i, item := range items {
		identity := openapi.Identity(item, s.Keys)
		switch earlier, seen := first[identity]; {
		case !seen:
			first[identity] = i
		case tree.HoldsPlaceholder(item):
		case s.Keys == nil:
			w.refuse(validate.Duplicate, fmt.Sprintf("repeats item %d, and the list is a set", earlier), paths.Item(i))
		default:
			w.refuse(validate.Duplicate, fmt.Sprintf("has the same %s as item %d", strings.Join(s.Keys, " and "), earlier), paths.Item(i))
		}
	}
}

func (w *walker) checkMap(m tree.Map, s *openapi.Schema) {
	w.checkCount(len(m), s.PropertyCount, "field")
	for _, name := range s.Required {
		if _, present := m[name]; !present {
			w.refuse(validate.Required, "is required", paths.Field(name))
		}
	}
	if s.Closed {
		for _, key := range tree.SortedKeys(m) {
			if s.Child(key) == nil {
				w.refuse(validate.Forbidden, "the CRD allows no such field", paths.Field(key))
			}
		}
	}
	if s.IsResource && len(w.path) > 0 {
		w.checkEmbedded(m)
	}
}

// checkEmbedded checks an embedded resource's apiVersion, kind and metadata. It needs no name.
func (w *walker) checkEmbedded(m tree.Map) {
	apiVersion, kind := tree.GetString(m, "apiVersion"), tree.GetString(m, "kind")
	if apiVersion == "" {
		w.refuse(validate.Required, "is required in an embedded object", paths.Field("apiVersion"))
	} else if _, err := schema.ParseGroupVersion(apiVersion); err != nil && !tree.IsPlaceholder(apiVersion) {
		w.refuse(validate.Invalid, "must be a version, or a group, '/' and a version", paths.Field("apiVersion"))
	}
	if kind == "" {
		w.refuse(validate.Required, "is required in an embedded object", paths.Field("kind"))
	} else if len(validation.IsDNS1035Label(strings.ToLower(kind))) > 0 && !tree.IsPlaceholder(kind) {
		w.refuse(validate.Invalid, "must be at most 63 letters, digits and '-', starting with a letter", paths.Field("kind"))
	}
	if tree.GetString(m, "metadata", "name") == "" {
		m = tree.With(m, "unnamed", "metadata", "name")
	}
	for _, refusal := range validate.Object(validate.Request{Object: m}) {
		w.refuse(refusal.Reason, refusal.Message, refusal.Path...)
	}
}
