package tree_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/livediff/livediff/internal/tree"
)

// reference parses text with encoding/json, and gives whole numbers as int64.
func reference(text string) (any, bool) {
	var v any
	if json.Unmarshal([]byte(text), &v) != nil {
		return nil, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var exact any
	if decoder.Decode(&exact) != nil {
		return nil, false
	}
	return withNumbers(exact), true
}

func withNumbers(v any) any {
	switch v := v.(type) {
	case tree.Map:
		for key, child := range v {
			v[key] = withNumbers(child)
		}
	case []any:
		for i := range v {
			v[i] = withNumbers(v[i])
		}
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		}
		f, _ := v.Float64()
		if f == math.Trunc(f) && f >= math.MinInt64 && f < math.MaxInt64 {
			return int64(f)
		}
		return f
	}
	return v
}

type failer interface {
	Fatalf(format string, args ...any)
}

func checkParseLike(t failer, text, likeText string) {
	like, _ := reference(likeText)
	want, valid := reference(text)
	got, err := tree.ParseLike(text, like)
	switch untouched, _ := reference(likeText); {
	case errors.Is(err, tree.ErrTooDeep):
	case valid != (err == nil):
		t.Fatalf("%q: error %v, but encoding/json says valid is %t", text, err, valid)
	case !reflect.DeepEqual(got, want):
		t.Fatalf("%q like %q: got %#v, want %#v", text, likeText, got, want)
	case !reflect.DeepEqual(like, untouched):
		t.Fatalf("%q: like was modified", text)
	case valid:
		if again, _ := reference(string(tree.AppendJSON(nil, got))); !reflect.DeepEqual(again, want) {
			t.Fatalf("%q is written back as %s", text, tree.AppendJSON(nil, got))
		}
	}
}

func FuzzParseLike(f *testing.F) {
	for _, text := range []string{
		`{"a":1,"b":[true,null,"x",{}]}`, `{"a":1,"a":1}`, `{"a":2,"a":1,"b":2}`, ` [ 1 , 2 ] `, `[1,]`, `{"a":1,}`, `[,1]`, `{"a"}`, `[1 2]`, `{} x`, ``,
		`"\u00e9\ud83d\ude00\ud83d\n\/"`, `"\x"`, `"\u+123"`, `"a`, "\"a\nb\"", "\"\\n\t\"", "{}\x00", `tru`,
		`9007199254740993`, `9223372036854775808`, `-0`, `1.0`, `1e2`, `1e999`, `1e-7`, `01`, `+1`, `.5`, `0x10`, `NaN`,
	} {
		f.Add(text, text)
		f.Add(text, `{"a":1,"b":2}`)
	}
	f.Fuzz(func(t *testing.T, text, likeText string) {
		if !utf8.ValidString(text) {
			// An annotation reaches us through JSON, so its text is UTF-8; it must still not panic.
			_, _ = tree.ParseLike(text, nil)
			return
		}
		checkParseLike(t, text, likeText)
	})
}

func values(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		rapid.SampledFrom([]any{nil, true, false, "", "a", 1, 2}), rapid.String().AsAny(), rapid.Int64().AsAny(), rapid.Float64().AsAny(),
	}
	if depth > 0 {
		child := values(depth - 1)
		choices = append(choices, rapid.SliceOfN(child, 0, 3).AsAny(), rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "<\n>"}), child, 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestParseLikeAgreesWithEncodingJSON(t *testing.T) {
	generator := values(3)
	encode := func(seed int) string {
		text, err := json.MarshalIndent(generator.Example(seed), "", strings.Repeat(" ", seed%2))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for seed := range 1000 {
		checkParseLike(t, encode(seed), encode(seed))
		checkParseLike(t, encode(seed), encode(seed+1))
	}
}

func TestParseLikeSharesWhatIsEqual(t *testing.T) {
	like, _ := reference(`{"same":{"a":[1,"x"]},"other":1}`)
	got, err := tree.ParseLike(`{"other":2,"same":{"a":[1,"x"]}}`, like)
	if err != nil || !tree.Same(tree.Get(got, "same"), tree.Get(like, "same")) {
		t.Errorf("got %v, %v; want the equal part itself", got, err)
	}
}

func TestParseLikeDepth(t *testing.T) {
	for levels, want := range map[int]error{tree.MaxDepth: nil, tree.MaxDepth + 1: tree.ErrTooDeep, 1 << 20: tree.ErrTooDeep} {
		text := append(bytes.Repeat([]byte("["), levels), bytes.Repeat([]byte("]"), levels)...)
		if _, err := tree.ParseLike(string(text), nil); !errors.Is(err, want) {
			t.Errorf("%d levels: got %v, want %v", levels, err, want)
		}
	}
}
