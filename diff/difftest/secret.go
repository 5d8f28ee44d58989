package difftest

import (
	"reflect"

	"github.com/livediff/livediff/internal/tree"
)

// sealed is a value that can be compared and not printed. It is held in a
// function because cmp prints even unexported fields.
type sealed struct{ open func() any }

func seal(value any) sealed { return sealed{func() any { return value }} }

// Equal is how cmp compares.
func (s sealed) Equal(other sealed) bool { return reflect.DeepEqual(s.open(), other.open()) }

func (sealed) String() string { return tree.Masked }

// sealSecrets seals each value of shown that differs in masked.
func sealSecrets(shown, masked any) any {
	switch shown := shown.(type) {
	case tree.Map:
		if masked, ok := masked.(tree.Map); ok {
			out := make(tree.Map, len(shown))
			for key, value := range shown {
				out[key] = sealSecrets(value, masked[key])
			}
			return out
		}
	case []any:
		if masked, ok := masked.([]any); ok && len(masked) == len(shown) {
			out := make([]any, len(shown))
			for i, item := range shown {
				out[i] = sealSecrets(item, masked[i])
			}
			return out
		}
	default:
		if tree.Equal(shown, masked) {
			return shown
		}
	}
	return seal(shown)
}
