package difftest_test

import (
	"fmt"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/livediff/livediff/diff/difftest"
)

// Secret is shaped like corev1.Secret.
type Secret struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Data       map[string][]byte `json:"data,omitempty"`
	StringData map[string]string `json:"stringData,omitempty"`
}

func (s *Secret) DeepCopyObject() runtime.Object {
	return &Secret{s.TypeMeta, *s.DeepCopy(), maps.Clone(s.Data), maps.Clone(s.StringData)}
}

func typedSecret(password string) *Secret {
	return &Secret{ObjectMeta: metav1.ObjectMeta{Name: "db"}, StringData: map[string]string{"password": password}}
}

func secretScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(schema.GroupVersion{Version: "v1"}, &Secret{})
	return scheme
}

func ExampleTyped() {
	var t printingT
	// The types of k8s.io/api need no Scheme.
	difftest.Typed(t, "testdata/secret.yaml", []*Secret{typedSecret("hunter2")}, difftest.Options{Scheme: secretScheme()})
	fmt.Println("passed")
	// Output: passed
}

type typedStep struct {
	Secret Secret
	Err    error
}

func TestEquateHidesATypedSecret(t *testing.T) {
	for name, hold := range map[string]func(*Secret) any{
		"pointer":    func(s *Secret) any { return s },
		"value":      func(s *Secret) any { return *s },
		"interfaces": func(s *Secret) any { return []runtime.Object{s} },
		"list":       func(s *Secret) any { return &struct{ Items []Secret }{[]Secret{*s}} },
		"map":        func(s *Secret) any { return map[string]*Secret{"a": s} },
		"structs":    func(s *Secret) any { return []typedStep{{*s, io.EOF}} },
		"embedded":   func(s *Secret) any { return struct{ *Secret }{s} },
	} {
		for _, scheme := range []runtime.ObjectTyper{nil, secretScheme()} {
			options := cmp.Options{difftest.Equate(difftest.Options{Scheme: scheme}), cmpopts.EquateErrors()}
			fetched := typedSecret("hunter2")
			fetched.ResourceVersion = "7"
			if d := cmp.Diff(hold(typedSecret("hunter2")), hold(fetched), options); d != "" {
				t.Errorf("%s: bookkeeping counts:\n%s", name, d)
			}
			d := cmp.Diff(hold(typedSecret("hunter2")), hold(typedSecret("hunter3")), options)
			noSecret(t, d)
			if !strings.Contains(d, "password") {
				t.Errorf("%s: the changed key is not named:\n%s", name, d)
			}
		}
	}
}

func TestEquateHidesATypedSecretThatOneSideLacks(t *testing.T) {
	s := typedSecret("hunter2")
	for name, pair := range map[string][2]any{
		"nil pointer":   {(*Secret)(nil), s},
		"nil slice":     {[]*Secret(nil), []*Secret{s}},
		"shorter slice": {[]Secret{*s}, []Secret{*s, *s}},
		"map":           {map[int]Secret{}, map[int]Secret{1: *s}},
		"structs":       {[]typedStep{}, []typedStep{{Secret: *s}}},
		"nil interface": {[]runtime.Object{nil}, []runtime.Object{s}},
		"other types":   {s, parse(t, secret)[0]},
		"no name":       {&Secret{}, &Secret{StringData: s.StringData}},
	} {
		d := cmp.Diff(pair[0], pair[1], difftest.Equate(difftest.Options{}))
		noSecret(t, d)
		if d == "" {
			t.Errorf("%s: the difference is hidden too", name)
		}
	}
	if s.StringData["password"] != "hunter2" || s.UID != "" {
		t.Error("the input was modified")
	}
}

func TestTypedNeedsAKind(t *testing.T) {
	g := newGolden(t)
	for failure, objects := range map[string][]*Secret{"TypeMeta": {typedSecret("hunter2")}, "is nil": {nil}} {
		g.expect(failure, func(t testing.TB, path string) {
			t.Helper()
			difftest.Typed(t, path, objects, difftest.Options{})
		}, failure)
	}
}
