package mask

import (
	"encoding/base64"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask/credential"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// A larger value is a file, such as a Helm release. Only its whole and the credentials in it are looked for.
const maxRespelled = 8 << 10

// collect adds the values at the secret places of both sides, and the credentials elsewhere.
func (x *index) collect(subject *rules.Subject, masks rules.State) {
	for _, root := range [...]tree.Map{subject.Desired.Root, subject.Live.Root} {
		if root == nil {
			continue
		}
		err := guard.Run(func() error {
			checked, err := canon.Check(tree.Without(root, "metadata", "managedFields"), catalog.Unknown)
			if err != nil {
				return err
			}
			x.collectFrom(checked.Value, masks, 0)
			if status := checked.Map()["status"]; status != nil {
				compare.Rewrite(tree.Map{"status": status}, masks, func(_ string, v any, secret bool) any {
					x.inStatus = x.inStatus || secret
					return v
				})
			}
			return nil
		})
		// The comparison reports the fault.
		x.incomplete = x.incomplete || err != nil
	}
}

func (x *index) collectFrom(content any, masks rules.State, nesting int) {
	public := compare.Rewrite(content, masks, func(key string, v any, secret bool) any {
		if secret && isMistyped(key, v) {
			x.addMistyped(key)
		}
		text := scalarText(v)
		if secret && !object.HoldsCopyOfObject(key) && !tree.IsPlaceholder(v) {
			x.addSecret(key, text)
			if decoded, ok := decodeBase64(text); ok {
				x.addSecret(key, decoded)
			}
		}
		// A copy of the object may hold an earlier value.
		for doc := range documents(text, masks, nesting) {
			x.collectFrom(doc.value, masks, nesting+1)
		}
		if secret {
			return nil
		}
		return v
	})
	field{}.rewrite(public, func(at field, v any) any {
		if at.holdsCredential(v) {
			x.named[namedValue{at.key, scalarText(v)}] = true
			x.addCredential(scalarText(v))
		}
		x.addCredentialsIn(tree.GetString(v))
		return v
	})
}

// addSecret adds the value at a secret place.
func (x *index) addSecret(key, value string) {
	// Both sides and last-applied hold the same values, as a rule.
	if x.spelled[namedValue{key, value}] {
		return
	}
	x.spelled[namedValue{key, value}] = true
	x.addSpellings(value, gradeOf(strings.TrimSpace(value), credential.IsName(key) && !strings.Contains(value, "/")))
	x.addCredentialsIn(value)
}

func (x *index) addCredentialsIn(text string) {
	if strings.HasPrefix(text, gzipInBase64) {
		return
	}
	for _, at := range credential.Find(text) {
		x.addCredential(text[at.From:at.To])
	}
}

// addCredential adds a value that only seems secret. Unless it is hard to guess, it is
// followed no further than into messages.
func (x *index) addCredential(value string) {
	g := gradeOf(value, !strings.ContainsAny(value, "-./:_"))
	if g < unguessable {
		g = common
	}
	x.addSpellings(value, g)
}

// scalarText returns "" for null, a map or a list.
func scalarText(v any) string {
	if text, isString := v.(string); isString || v == nil || tree.IsContainer(v) {
		return text
	}
	return string(tree.AppendScalar(nil, v))
}

// addSpellings adds a value as programs quote it, and the tokens in it, such as
// the password in a URL.
func (x *index) addSpellings(value string, g grade) {
	trimmed := strings.TrimSpace(value)
	if x.add(trimmed, g); trimmed == "" || len(value) > maxRespelled {
		return
	}
	quoted := tree.AppendString(make([]byte, 0, len(trimmed)+len(trimmed)/8+2), trimmed)
	for _, spelling := range [...]string{
		string(quoted[1 : len(quoted)-1]), url.QueryEscape(trimmed), strings.Join(strings.Fields(trimmed), " "),
		base64.RawStdEncoding.EncodeToString([]byte(value)),
	} {
		x.add(spelling, g)
	}
	for word := range strings.FieldsFuncSeq(trimmed, endsWord) {
		if len(word) >= minTokenInValue && mixesLettersAndDigits(word) {
			x.add(word, unguessable)
		}
	}
}

// isMistyped reports whether a key at a secret place may be a value, or part of
// one: a missing space makes {password:hunter2} one key.
func isMistyped(key string, v any) bool {
	return hasPunctuation(key) || (v == nil && strings.Contains(key, "/"))
}

// hasPunctuation reports whether a key is neither a Secret's nor a label's.
func hasPunctuation(key string) bool { return !keyAlphabet.spells(key) }

// alphabet holds ASCII letters, digits, and some other characters.
type alphabet [256]bool

var keyAlphabet, pointerAlphabet = newAlphabet("-._/"), newAlphabet("-._/~")

func newAlphabet(others string) (a alphabet) {
	for c := range rune(utf8.RuneSelf) {
		a[c] = !endsWord(c) || strings.ContainsRune(others, c)
	}
	return a
}

func (a *alphabet) spells(text string) bool {
	for i := range len(text) {
		if !a[text[i]] {
			return false
		}
	}
	return true
}

// addMistyped keeps the name before a colon, by which the author can find the mistake.
func (x *index) addMistyped(key string) {
	shown, value := tree.Masked, key
	if name, rest, found := strings.Cut(key, ":"); found && rest != "" && !hasPunctuation(name) {
		shown, value = name+":"+tree.Masked, rest
	}
	x.mistyped[key] = shown
	x.addSecret("", value)
	// An error quotes the key within a path.
	x.add(string(tree.AppendString(nil, key)), telling)
}
