package cel

import (
	"net/url"
	"regexp"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
)

func regexFunctions() []cel.EnvOption {
	search := func(find func(pattern *regexp.Regexp, in string, limit int) any) func(...ref.Val) ref.Val {
		return func(args ...ref.Val) ref.Val {
			pattern, err := regexp.Compile(text(args[1]))
			if err != nil {
				return fault("a string is not a regular expression")
			}
			limit := -1
			if len(args) > 2 {
				limit = int(args[2].(types.Int))
			}
			return types.DefaultTypeAdapter.NativeToValue(find(pattern, text(args[0]), limit))
		}
	}
	first := search(func(pattern *regexp.Regexp, in string, _ int) any { return pattern.FindString(in) })
	all := search(func(pattern *regexp.Regexp, in string, limit int) any { return pattern.FindAllString(in, limit) })
	return []cel.EnvOption{
		method("find", cel.StringType, first, cel.StringType, cel.StringType),
		method("findAll", cel.ListType(cel.StringType), all, cel.StringType, cel.StringType),
		method("findAll", cel.ListType(cel.StringType), all, cel.StringType, cel.StringType, cel.IntType),
	}
}

func urlFunctions() []cel.EnvOption {
	t := newOpaqueType("URL", func(a, b *url.URL) bool { return a.String() == b.String() })
	return append(t.parser("url", "isURL", parseURL),
		t.getter("getScheme", cel.StringType, func(u *url.URL) any { return u.Scheme }),
		t.getter("getHost", cel.StringType, func(u *url.URL) any { return u.Host }),
		t.getter("getHostname", cel.StringType, func(u *url.URL) any { return u.Hostname() }),
		t.getter("getPort", cel.StringType, func(u *url.URL) any { return u.Port() }),
		t.getter("getEscapedPath", cel.StringType, func(u *url.URL) any { return u.EscapedPath() }),
		t.getter("getQuery", cel.DynType, func(u *url.URL) any { return map[string][]string(u.Query()) }),
	)
}

// parseURL accepts an absolute URL or path.
func parseURL(s string) (*url.URL, error) {
	request, err := url.ParseRequestURI(s)
	if err != nil {
		return nil, err
	}
	// Only Parse keeps a fragment out of the path and the query.
	if whole, err := url.Parse(s); err == nil {
		return whole, nil
	}
	return request, nil
}

// namedFormat returns what is wrong with a string.
type namedFormat struct {
	name     string
	problems func(string) []string
}

func namedFormats() []namedFormat {
	// A prefix, as in generateName, may end with a dash.
	prefix := func(problems func(string) []string) func(string) []string {
		return func(s string) []string {
			if len(s) > 1 && s[len(s)-1] == '-' {
				s = s[:len(s)-2] + "a"
			}
			return problems(s)
		}
	}
	openAPI := func(name string) namedFormat {
		return namedFormat{name, func(s string) []string {
			if strfmt.Default.Validates(name, s) {
				return nil
			}
			return []string{"invalid " + name}
		}}
	}
	return []namedFormat{
		{"dns1123Label", validation.IsDNS1123Label},
		{"dns1123Subdomain", validation.IsDNS1123Subdomain},
		{"dns1035Label", validation.IsDNS1035Label},
		{"dns1123LabelPrefix", prefix(validation.IsDNS1123Label)},
		{"dns1123SubdomainPrefix", prefix(validation.IsDNS1123Subdomain)},
		{"dns1035LabelPrefix", prefix(validation.IsDNS1035Label)},
		{"qualifiedName", validation.IsQualifiedName},
		{"labelValue", validation.IsValidLabelValue},
		openAPI("uri"), openAPI("uuid"), openAPI("byte"), openAPI("date"), openAPI("datetime"),
	}
}

func formatFunctions() []cel.EnvOption {
	t := newOpaqueType("format", func(a, b namedFormat) bool { return a.name == b.name })
	byName := map[string]ref.Val{}
	options := []cel.EnvOption{
		function("format.named", cel.OptionalType(t.Type), func(args ...ref.Val) ref.Val {
			if format, ok := byName[text(args[0])]; ok {
				return types.OptionalOf(format)
			}
			return types.OptionalNone
		}, cel.StringType),
		method("validate", cel.OptionalType(cel.ListType(cel.StringType)), func(args ...ref.Val) ref.Val {
			if problems := args[0].Value().(namedFormat).problems(text(args[1])); len(problems) > 0 {
				return types.OptionalOf(types.DefaultTypeAdapter.NativeToValue(problems))
			}
			return types.OptionalNone
		}, t.Type, cel.StringType),
	}
	for _, format := range namedFormats() {
		byName[format.name] = t.of(format)
		options = append(options, function("format."+format.name, t.Type, func(...ref.Val) ref.Val { return t.of(format) }))
	}
	return options
}
