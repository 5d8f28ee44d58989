// Package guard keeps a panic, such as one in a caller's function, from costing
// more than one object's result.
package guard

import (
	"fmt"
	"runtime"
)

// Run returns work's error, or an error for its panic. The panic's value is
// withheld unless the runtime made it, since it may quote a Secret.
func Run(work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("panic: %w", cause)
		default:
			err = fmt.Errorf("panic with a value of type %T", cause)
		}
	}()
	return work()
}
