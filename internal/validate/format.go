package validate

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// format is a set of strings, and the words for it.
type format struct {
	accepts func(string) bool
	want    string
}

const nameEnds = ", starting and ending with a letter or digit"

var (
	dnsLabel = format{
		func(s string) bool { return len(validation.IsDNS1123Label(s)) == 0 },
		"at most 63 lower-case letters, digits and '-'" + nameEnds,
	}
	subdomain = format{
		func(s string) bool { return len(validation.IsDNS1123Subdomain(s)) == 0 },
		"at most 253 lower-case letters, digits, '-' and '.', each part between dots starting and ending with a letter or digit",
	}
	qualifiedName = format{
		func(s string) bool { return len(validation.IsQualifiedName(s)) == 0 },
		"at most 63 letters, digits, '-', '_' and '.'" + nameEnds + ", after an optional lower-case domain and '/'",
	}
	labelValue = format{
		func(s string) bool { return len(validation.IsValidLabelValue(s)) == 0 },
		"empty, or at most 63 letters, digits, '-', '_' and '.'" + nameEnds,
	}
	pathSegment = format{
		func(s string) bool { return s != "." && s != ".." && !strings.ContainsAny(s, "/%") },
		"a name other than '.' and '..', without '/' or '%'",
	}
)

// check refuses a string that lacks the format.
func (f format) check(p *place) {
	if text, ok := p.value.(string); ok && !f.accepts(text) {
		p.refuse(Invalid, "must be "+f.want)
	}
}

// keys refuses a map's keys that lack the format.
func (f format) keys(p *place) {
	for entry := range p.entries() {
		if !f.accepts(entry.key) {
			entry.refuse(Invalid, "the key must be "+f.want)
		}
	}
}
