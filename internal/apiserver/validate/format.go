package validate

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/livediff/livediff/internal/tree"
)

// format is a set of strings, and the words for it.
type format struct {
	accepts func(string) bool
	want    string
}

func (f format) apply(p *place) {
	if text, ok := p.value.(string); ok && !f.accepts(text) {
		p.refuse(Invalid, "must be "+f.want)
	}
}

func (f format) acceptsAll(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !f.accepts(text) })
}

// checkedBy is the format of one of apimachinery's validators.
func checkedBy(problems func(string) []string, want string) format {
	return format{func(s string) bool { return len(problems(s)) == 0 }, want}
}

// checkedAsField is checkedBy for a validator that also takes the field's path.
func checkedAsField(problems func(*field.Path, string) field.ErrorList, want string) format {
	return format{func(s string) bool { return len(problems(nil, s)) == 0 }, want}
}

// keys is the rule that a map's keys have the format.
func (f format) keys() check {
	return func(p *place) {
		for key := range tree.GetMap(p.value) {
			if !f.accepts(key) {
				p.at(key).refuseKey(Invalid, "the key must be "+f.want)
			}
		}
	}
}

// or also accepts one more string.
func (f format) or(other string) format {
	return format{func(s string) bool { return s == other || f.accepts(s) }, f.want}
}

// padded also accepts space around the string.
func (f format) padded() format {
	return format{func(s string) bool { return f.accepts(strings.TrimSpace(s)) }, f.want}
}

// anyCase also accepts upper-case letters.
func (f format) anyCase() format {
	return format{func(s string) bool { return f.accepts(strings.ToLower(s)) }, strings.ReplaceAll(f.want, "lower-case ", "")}
}

// asPrefix also accepts a dash at the end, as the server does for a name that it will add to.
func (f format) asPrefix() format {
	return format{func(s string) bool {
		if len(s) > 1 && strings.HasSuffix(s, "-") {
			s = s[:len(s)-2] + "a"
		}
		return f.accepts(s)
	}, f.want}
}

// pattern is the format of a regular expression, which is compiled on first use.
func pattern(expression, want string) format {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return format{func(s string) bool { return compiled().MatchString(s) }, want}
}

// encoded tests the bytes in base64. Bad base64 is a fault of type, which is not judged here.
func encoded(accepts func([]byte) bool) func(string) bool {
	return func(s string) bool {
		decoded, err := base64.StdEncoding.DecodeString(s)
		return err != nil || accepts(decoded)
	}
}

func startingWith(prefixes ...string) format {
	return format{func(s string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
	}, "text that starts with " + enum(prefixes).String()}
}

const nameEnds = ", starting and ending with a letter or digit"

var (
	dnsLabel = format{
		func(s string) bool {
			return isPlain(s) && !strings.Contains(s, ".") || len(validation.IsDNS1123Label(s)) == 0
		},
		"at most 63 lower-case letters, digits and '-'" + nameEnds,
	}
	letterLabel = checkedBy(validation.IsDNS1035Label, "at most 63 lower-case letters, digits and '-', starting with a letter and ending with a letter or digit")
	subdomain   = format{
		isSubdomain,
		"at most 253 lower-case letters, digits, '-' and '.', each part between dots starting and ending with a letter or digit",
	}
	qualifiedName = format{
		func(s string) bool {
			prefix, name, hasPrefix := strings.Cut(s, "/")
			return isPlain(prefix) && (!hasPrefix || isPlain(name)) || len(validation.IsQualifiedName(s)) == 0
		},
		"at most 63 letters, digits, '-', '_' and '.'" + nameEnds + ", after an optional lower-case domain and '/'",
	}
	labelValue = format{
		func(s string) bool { return isPlain(s) || len(validation.IsValidLabelValue(s)) == 0 },
		"empty, or at most 63 letters, digits, '-', '_' and '.'" + nameEnds,
	}
	pathSegment = format{
		func(s string) bool { return s != "." && s != ".." && !strings.ContainsAny(s, "/%") },
		"a name other than '.' and '..', without '/' or '%'",
	}
	portName   = checkedBy(validation.IsValidPortName, "a port's name: at most 15 lower-case letters, digits and single inner '-', with at least one letter (a number takes no quotes)")
	configKey  = checkedBy(validation.IsConfigMapKey, "at most 253 letters, digits, '-', '_' and '.', not '.' and not starting with '..'")
	domainPath = checkedAsField(validation.IsDomainPrefixedPath, "a lower-case domain, '/' and a path, like example.com/controller")
	driverName = format{
		func(s string) bool { return len(s) <= 63 && isSubdomain(strings.ToLower(s)) },
		"at most 63 letters, digits, '-' and '.', each part between dots starting and ending with a letter or digit",
	}
	notEmpty = format{func(s string) bool { return s != "" }, "text that is not empty"}
	unpadded = format{func(s string) bool { return s == strings.TrimSpace(s) }, "free of leading and trailing whitespace"}
	oneLine  = format{
		func(s string) bool {
			return strings.TrimSpace(s) != "" && !strings.ContainsAny(strings.TrimSpace(s), "\r\n")
		},
		"one line that is not blank",
	}
	pathWithoutBacksteps = format{hasNoBacksteps, "a path without '..'"}
	relativePath         = format{isRelativePath, "a relative path without '..'"}
)

// isPlain spares most names a regular expression. It accepts up to 63 lower-case
// letters and digits, with single dashes and dots between them.
func isPlain(s string) bool {
	mayEnd := false
	for _, c := range []byte(s) {
		isAlphanumeric := 'a' <= c && c <= 'z' || '0' <= c && c <= '9'
		if !isAlphanumeric && (!mayEnd || c != '-' && c != '.') {
			return false
		}
		mayEnd = isAlphanumeric
	}
	return mayEnd && len(s) <= 63
}

func isSubdomain(s string) bool { return isPlain(s) || len(validation.IsDNS1123Subdomain(s)) == 0 }

func hasNoBacksteps(path string) bool { return !strings.Contains("/"+path+"/", "/../") }

func isRelativePath(path string) bool { return !strings.HasPrefix(path, "/") && hasNoBacksteps(path) }

// isUnder reports whether a host is one of these domains or below one.
func isUnder(host string, domains ...string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) })
}

// semanticVersion is as semver.org defines it.
func semanticVersion() format {
	const number, preRelease = `(0|[1-9]\d*)`, `(0|[1-9]\d*|\d*[A-Za-z-][\dA-Za-z-]*)`
	return pattern(`^`+number+`(\.`+number+`){2}(-`+preRelease+`(\.`+preRelease+`)*)?(\+[\dA-Za-z-]+(\.[\dA-Za-z-]+)*)?$`, "a version like 1.2.3")
}
