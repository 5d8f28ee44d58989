package mask

import (
	"slices"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask/credential"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// The search of an object for its secret values costs as much as comparing it, and most
// objects have none. So a probe first looks for a sign of one.

// A value built by hand may hold itself. Past this many values, a probe gives way
// to the full search, which has limits.
const maxProbed = 10_000

type probe struct {
	budget int
	// forCredentials also looks for those, apart from Secrets inside a custom resource.
	forCredentials bool
	isBuiltin      bool
}

// isStructure reports whether a built-in kind has only names, amounts and settings under a key.
// That is most of a workload.
func isStructure(key string) bool {
	switch key {
	case "affinity", "envFrom", "labels", "ports", "resources", "rules", "securityContext", "selector", "strategy", "subjects",
		"tolerations", "topologySpreadConstraints", "updateStrategy", "valueFrom", "volumeMounts", "volumeClaimTemplates":
		return true
	}
	return false
}

// finds reports whether either side of a pair has a sign of a secret.
func (p probe) finds(subject *rules.Subject) bool {
	if _, p.isBuiltin = (*catalog.Set)(nil).Scope(subject.Group, subject.Kind); p.isBuiltin && !p.forCredentials {
		return false
	}
	p.budget = maxProbed
	for _, root := range [...]tree.Map{subject.Live.Root, subject.Desired.Root} {
		for key, v := range root {
			if key != "metadata" && key != "status" && p.member(field{}, key, v, root) {
				return true
			}
		}
		annotations := tree.GetMap(root, "metadata", "annotations")
		for key, v := range annotations {
			if p.forCredentials && !object.HoldsCopyOfObject(key) && p.member(field{}, key, v, annotations) {
				return true
			}
		}
	}
	return false
}

func (p *probe) member(at field, key string, v any, parent tree.Map) bool {
	if _, isSwitch := v.(bool); isSwitch && !at.ofSecret || p.isBuiltin && tree.IsContainer(v) && isStructure(key) {
		return false
	}
	return p.value(at.child(key, v, parent), v)
}

func (p *probe) value(at field, v any) bool {
	if p.budget--; p.budget < 0 {
		return true
	}
	switch v := v.(type) {
	case tree.Map:
		for key, child := range v {
			if p.member(at, key, child, v) || key == "kind" && object.IsSecret(v) {
				return true
			}
		}
		return false
	case []any:
		for i, item := range v {
			if p.value(at.item(v, i), item) {
				return true
			}
		}
		return false
	}
	text := tree.GetString(v)
	if p.forCredentials && (at.holdsCredential(v) || len(credential.Find(text)) > 0) {
		return true
	}
	if len(text) < minEncoded {
		return strings.HasPrefix(text, tree.Masked)
	}
	for _, decoded := range encodedParts(text) {
		if mentionsSecret(decoded) {
			return true
		}
	}
	return mentionsSecret(text)
}

// hasSign spares the probe a pair whose two sides the set has probed already.
func (s *Secrets) hasSign(p probe) bool {
	plain := s.set.plain.Load()
	isPlain := func(root tree.Map) bool { return root == nil || plain != nil && (*plain)[tree.IDOf(root)] }
	return (!isPlain(s.subject.Desired.Root) || !isPlain(s.subject.Live.Root)) && p.finds(s.subject)
}

// mayHoldSecret reports whether the pair is worth a search.
func (s *Secrets) mayHoldSecret() bool {
	s.holds.once.Do(func() { s.holds.found = s.expected || s.hasSign(probe{forCredentials: true}) })
	return s.holds.found
}

// mayQuoteSecret reports whether a message is worth a search of the pair. No message of a
// built-in kind quotes the text that it holds, and one in plain words quotes no credential.
func (s *Secrets) mayQuoteSecret(text string) bool {
	if s == nil || text == "" || s.expected {
		return false
	}
	s.embeds.once.Do(func() { s.embeds.found = s.hasSign(probe{}) })
	return s.embeds.found || (looksRandom(text) || strings.ContainsAny(text, `"'`)) && s.mayHoldSecret()
}

// mayRepeatSecret reports whether a value may be or hold one that is followed into other fields.
func mayRepeatSecret(v any) bool {
	for key, child := range tree.GetMap(v) {
		if looksRandom(key) || mayRepeatSecret(child) || key == "kind" {
			return true
		}
	}
	text := tree.GetString(v)
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '.' || r == '/' || r == ':' || r == '_' }) {
		if len(part) >= minPhrase || len(part) >= minNamedPhrase && !strings.Contains(part, "-") {
			return true
		}
	}
	return looksRandom(text) || slices.ContainsFunc(tree.GetList(v), mayRepeatSecret)
}

type probed struct {
	once  sync.Once
	found bool
}
