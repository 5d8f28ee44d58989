// Package mask keeps a secret value hidden wherever it turns up.
//
// Package compare masks the places that are secret: a Secret's data, a CRD's passwords, and
// what a rule names. Whatever is shown then passes through a [Secrets], which hides the
// same values anywhere else, such as in a message, a path or another field, and
// the secret places of documents that are held as text. It also hides what package
// credential recognises. All of that is done only for what is shown.
package mask

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Set knows what is secret among objects that are shown together. A nil Set
// hides nothing. It is safe for concurrent use.
type Set struct {
	rules  rules.Masks
	shared func() *index
	// scattered holds the credentials of the objects that have no secret places.
	scattered func() *index
	// plain holds the roots in which the making of scattered found no sign of a secret.
	plain atomic.Pointer[map[tree.MapID]bool]
}

// NewSet returns a Set in which each object keeps only its own secrets.
func NewSet(from rules.Set, schemas *catalog.Set) *Set {
	return &Set{rules: from.Masks(schemas), shared: func() *index { return nil }}
}

// Among returns a Set in which the secrets of these objects are also hidden in
// one another. It reads them when something is first shown.
func (s *Set) Among(subjects iter.Seq[rules.Subject]) *Set {
	if s == nil {
		return nil
	}
	among := &Set{rules: s.rules}
	among.shared = sync.OnceValue(func() *index { return s.indexOf(subjects, hasSecretPlaces) })
	among.scattered = sync.OnceValue(func() *index {
		plain := map[tree.MapID]bool{}
		defer among.plain.Store(&plain)
		return s.indexOf(subjects, func(subject *rules.Subject, masks rules.State) bool {
			// A CRD is large, and its credentials are examples.
			if hasSecretPlaces(subject, masks) || subject.Kind == "CustomResourceDefinition" {
				return false
			}
			hasSign := probe{forCredentials: true}.finds(subject)
			plain[tree.IDOf(subject.Live.Root)] = !hasSign
			return hasSign
		})
	})
	return among
}

// indexOf collects the secrets of the chosen subjects.
func (s *Set) indexOf(subjects iter.Seq[rules.Subject], chosen func(*rules.Subject, rules.State) bool) *index {
	found, names := newIndex(), map[string]bool{}
	var subject rules.Subject // it escapes, so one serves the whole loop
	for subject = range subjects {
		names[subject.Name], names[subject.Namespace] = true, true
		if masks := s.rules.For(&subject); chosen(&subject, masks) {
			found.collect(&subject, masks)
		}
	}
	found.finish(func(value string) bool { return names[value] })
	return found
}

// AmongObjects is Among for objects that have no partners.
func (s *Set) AmongObjects(objects []*unstructured.Unstructured) *Set {
	return s.Among(func(yield func(rules.Subject) bool) {
		for _, obj := range objects {
			if !yield(subjectOf(obj)) {
				return
			}
		}
	})
}

func subjectOf(obj *unstructured.Unstructured) rules.Subject {
	read, _ := object.Read(obj.Object) // a malformed object has secrets too
	return rules.Subject{ID: read.ID, Live: read}
}

func hasSecretPlaces(subject *rules.Subject, masks rules.State) bool {
	return len(masks) > 0 || object.IsSecret(subject.Desired.Root) || object.IsSecret(subject.Live.Root)
}

// For returns what to hide in all that is shown of a pair. It keeps subject.
func (s *Set) For(subject *rules.Subject) *Secrets {
	if s == nil {
		return nil
	}
	masks := s.rules.For(subject)
	return &Secrets{set: s, subject: subject, masks: masks, expected: hasSecretPlaces(subject, masks)}
}

// ForObject is For for an object that has no partner.
func (s *Set) ForObject(obj *unstructured.Unstructured) *Secrets {
	subject := subjectOf(obj)
	return s.For(&subject)
}

// Secrets hides what is secret in the output about one pair. A nil Secrets hides
// nothing. It is safe for concurrent use.
type Secrets struct {
	set     *Set
	subject *rules.Subject
	masks   rules.State
	// expected says that the pair is a Secret, or has a mask rule or a password field. Any other is
	// searched only on a sign of a secret inside it, so that it costs nothing.
	expected bool
	once     sync.Once
	own      *index

	holds, embeds probed
}

// finder returns the values to look for in what an author wrote. suspect says
// that the pair may hold a Secret.
func (s *Secrets) finder(suspect bool) finder {
	f := finder{shared: s.set.shared(), scattered: s.set.scattered, sharedGrade: unguessable, ownGrade: telling}
	if s.expected || suspect {
		s.once.Do(func() {
			s.own = newIndex()
			s.own.collect(s.subject, s.masks)
			s.own.finish(func(value string) bool {
				return strings.Contains(s.subject.Name, value) || value == s.subject.Namespace
			})
		})
		f.own = s.own
	}
	return f
}

// Text masks a text of our own wording, such as a warning.
func (s *Secrets) Text(text string) string {
	if s == nil {
		return text
	}
	return s.finder(strings.Contains(text, `"`) && s.mayHoldSecret()).hide(text)
}

// Message masks a text that may quote any part of the object, such as a
// controller's message. Here even a short or common value is hidden.
func (s *Secrets) Message(text string) string {
	return s.message(text, s.mayQuoteSecret(text))
}

func (s *Secrets) message(text string, suspect bool) string {
	if s == nil || text == "" || text == tree.Masked {
		return text
	}
	f := s.finder(suspect)
	f.ownGrade, f.sharedGrade = common, telling
	if f.own != nil && f.own.incomplete {
		return tree.Masked
	}
	w := writer{finder: f, masks: s.masks}
	return w.text(text)
}

// Verdict masks the reason and the message of a health verdict or cause. If a
// rule masks something in status, the message may be a rewording of that, and is
// hidden whole.
func (s *Secrets) Verdict(reason, message string) (shownReason, shownMessage string) {
	if s != nil && message != "" && len(s.masks) > 0 && s.finder(true).own.inStatus {
		message = tree.Masked
	}
	// The search of a custom resource is the costly part, and serves both texts.
	suspect := s.mayQuoteSecret(cmp.Or(message, reason))
	return s.message(reason, suspect), s.message(message, suspect)
}

// OwnedVerdict is Verdict for the first of some objects, each of which the next owns. A Pod
// may quote what is masked in its owners. The zero T ends them, or stands for an unknown object.
func OwnedVerdict[T comparable](obj T, describe func(T) (secrets *Secrets, owner T), reason, message string) (shownReason, shownMessage string) {
	// Real owner chains are short, and a long one would take quadratic time.
	const maxOwners = 8
	var none T
	secrets, owner := describe(obj)
	reason, message = secrets.Verdict(reason, message)
	for n := 0; owner != none && n < maxOwners; n++ {
		secrets, owner = describe(owner)
		reason, message = secrets.Message(reason), secrets.Message(message)
	}
	return reason, message
}

// Error masks an error's text. errors.Is and errors.As still see what it wraps.
func (s *Secrets) Error(err error) error {
	if s == nil || err == nil {
		return err
	}
	if text := s.finder(true).hide(err.Error()); text != err.Error() {
		return &maskedError{text, func() error { return err }}
	}
	return err
}

// Path masks the keys of a path, and the values that name its items.
func (s *Secrets) Path(path paths.Printed) paths.Printed {
	if s == nil || path.Dotted() == "" {
		return path
	}
	// The pointer has the keys without quotes.
	f := s.finder(path.Pointer() == "" || !pointerAlphabet.spells(path.Pointer()) || strings.Contains(path.Pointer(), "~0"))
	if len(f.find(path.Dotted())) == 0 {
		return path
	}
	shown := path.Path()
	for i, step := range shown {
		shown[i].Key = f.key(step.Key)
		if slices.ContainsFunc(step.Filter, func(term paths.Term) bool { return len(f.find(scalarText(term.Value))) > 0 }) {
			shown[i].Filter = nil // the index names the item instead
		}
	}
	return shown.Print()
}

// Values masks what stands at a path before and after, whose secret places are
// masked already. Either may be nil. A secret that only one side has is labelled
// with that side.
func (s *Secrets) Values(steps paths.Path, before, after any) (shownBefore, shownAfter any, masked bool) {
	if s == nil {
		return before, after, false
	}
	at, isAll := fieldAt(steps)
	needsNeighbours := !isAll && (isInPatch(steps) || !tree.IsContainer(before) && !tree.IsContainer(after))
	f := s.finder((needsNeighbours || mayRepeatSecret(before) || mayRepeatSecret(after)) && s.mayHoldSecret())
	old := writer{finder: f, masks: s.masks}
	if needsNeighbours && f.own != nil {
		old.known = f.own.named
	}
	next := old
	shownBefore, shownAfter = old.value(old.named(at, before)), next.value(next.named(at, after))
	masked = len(old.hidden)+len(next.hidden) > 0
	if masked && before != nil && after != nil && (shownBefore != tree.Masked || shownAfter != tree.Masked) {
		old.mark, old.other, next.mark, next.other = tree.MaskedBefore, next.hidden, tree.MaskedAfter, old.hidden
		shownBefore, shownAfter = old.value(old.named(at, before)), next.value(next.named(at, after))
	}
	return shownBefore, shownAfter, masked
}

// Objects is Values for whole objects, which keep what identifies them.
func (s *Secrets) Objects(before, after tree.Map) (shownBefore, shownAfter tree.Map) {
	sides := [2]any{}
	for i, obj := range [...]tree.Map{before, after} {
		if obj != nil {
			sides[i] = obj
		}
	}
	old, next, _ := s.Values(nil, sides[0], sides[1])
	return identifiedAs(before, tree.GetMap(old)), identifiedAs(after, tree.GetMap(next))
}

func identifiedAs(obj, shown tree.Map) tree.Map {
	for _, keys := range [...][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
		// What a rule masks is masked in obj too.
		if v := tree.Get(obj, keys...); v != nil {
			shown = tree.With(shown, v, keys...)
		}
	}
	return shown
}
