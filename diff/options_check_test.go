package diff_test

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/normalize"
)

func TestNewNamesABadOption(t *testing.T) {
	for name, cases := range map[string][]diff.Options{
		"Mode":         {{Mode: "put"}},
		"Deployer":     {{Deployer: "Helm"}},
		"FieldManager": {{Mode: diff.Update}, {FieldManager: "a\n"}, {FieldManager: strings.Repeat("a", 129)}},
		"Namespace":    {{Namespace: "Shop"}},
		"KubeVersion":  {{KubeVersion: "latest"}},
		"Scheme":       {{Scheme: (*runtime.Scheme)(nil)}},
		"CEL":          {{CEL: &diff.CEL{}}},
		"Admission":    {{Admission: &diff.Admission{}}},
		"Rules":        {{Rules: []normalize.Rule{{Ignore: []string{"spec"}}}}},
		"Exclude":      {{Exclude: []normalize.Selector{{}}}},
		"Health":       {{Health: []health.Func{nil}}},
	} {
		for _, options := range cases {
			_, err := diff.New(options)
			expectError(t, err, "Options."+name+": ")
			if fault := (*diff.OptionError)(nil); !errors.As(err, &fault) || fault.Option != name {
				t.Errorf("%s: got %#v", name, err)
			}
		}
	}
}
