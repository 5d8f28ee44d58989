package object

import (
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// SecretKind is the kind of a Secret.
const SecretKind = "Secret"

// Secrecy says whether a place is, or is near, a secret value.
type Secrecy uint8

// The degrees of secrecy.
const (
	Public Secrecy = iota
	inSecretList
	inSecretMetadata
	inSecretAnnotations
	Secret
)

// IsSecret reports whether the ID is that of a core Secret.
func (id ID) IsSecret() bool { return id.Group == "" && IsSecretKind(id.Kind) }

// IsSecretKind reports whether a kind is Secret, in any case.
func IsSecretKind(kind string) bool { return strings.EqualFold(kind, SecretKind) }

// IsSecret reports whether m must be masked as a Secret. It errs on the safe side, and takes any
// apiVersion and a misspelling such as Secrets: no other core kind that starts alike has data.
func IsSecret(m tree.Map) bool {
	kind, _ := m["kind"].(string)
	if kind == "" || (kind[0] != 'S' && kind[0] != 's') {
		return false
	}
	return IsSecretKind(kind) || (m["apiVersion"] == "v1" && (m["data"] != nil || m["stringData"] != nil))
}

// Field returns the secrecy of a key. before and after are the parent map on each side.
func (s Secrecy) Field(key string, before, after tree.Map) Secrecy {
	switch {
	case s == Secret || HoldsCopyOfObject(key):
		return Secret
	case s == inSecretMetadata && key == "annotations":
		return inSecretAnnotations
	case s == inSecretAnnotations && (quotesData(before[key]) || quotesData(after[key])):
		return Secret
	case s == inSecretMetadata && (key == "data" || key == "stringData"):
		return Secret // indented one level too far
	case key == "items" && (before["kind"] == SecretKind+"List" || after["kind"] == SecretKind+"List"):
		return inSecretList // whose items have no kind
	case s == inSecretList || IsSecret(before) || IsSecret(after):
		return secrecyInSecret(key, before["metadata"] != nil || after["metadata"] != nil)
	}
	return Public
}

// secrecyInSecret also serves embedded Secrets. With metadata (isWhole), an unknown key
// is likely a misspelled "data". Without, the map is likely a reference to a Secret.
func secrecyInSecret(key string, isWhole bool) Secrecy {
	switch key {
	case "metadata":
		return inSecretMetadata
	case "data", "stringData":
		return Secret
	case "apiVersion", "kind", "type", "immutable":
		return Public
	}
	if isWhole {
		return Secret
	}
	return Public
}

// HoldsCopyOfObject names the annotations in which tools keep a manifest or a token.
func HoldsCopyOfObject(key string) bool {
	switch key {
	case LastAppliedAnnotation, "kapp.k14s.io/original", "kapp.k14s.io/original-diff", "objectset.rio.cattle.io/applied",
		"banzaicloud.com/last-applied", "openshift.io/token-secret.value":
		return true
	}
	return false
}

func quotesData(annotation any) bool {
	text, isString := annotation.(string)
	if !isString {
		return tree.IsContainer(annotation)
	}
	return strings.Contains(text, `data"`) || strings.Contains(text, `data\"`) || strings.Contains(text, "data:") || strings.Contains(text, "stringData")
}
