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
			return tree.MapValues(shown, func(key string, value any) any { return sealSecrets(value, masked[key]) })
		}
	case []any:
		if masked, ok := masked.([]any); ok && len(masked) == len(shown) {
			return tree.MapItems(shown, func(i int, item any) any { return sealSecrets(item, masked[i]) })
		}
	default:
		if tree.Equal(shown, masked) {
			return shown
		}
	}
	return seal(shown)
}
