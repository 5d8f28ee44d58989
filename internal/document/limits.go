package document

import (
	"errors"
	"fmt"

	"github.com/livediff/livediff/internal/tree"
)

const (
	maxObjectBytes = tree.MaxBytes
	maxDepth       = tree.MaxDepth
	// freeAliasValues is how many values the aliases of a stream may create
	// beyond one for each byte of it. A value costs far more memory than the
	// byte or two that it counts for in the other limits.
	freeAliasValues = 2_000_000
)

// ErrStreamLimit reports a stream past its limit.
var ErrStreamLimit = errors.New("the input is larger than the limit for one stream")

var (
	errObjectSize = errors.New("the object is larger than the limit of 16 MiB")
	errAliasSize  = errors.New("the object is larger than the limit of 16 MiB once its aliases are expanded")
	errAliasCount = errors.New("aliases expand to more values than the limit of 2 million plus one for each byte of input")
	errDepth      = errors.New("the object is nested deeper than the limit of 128 levels")
)

func streamLimitError(limit int64) error {
	for _, unit := range []struct {
		name  string
		bytes int64
	}{{"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}} {
		if limit%unit.bytes == 0 {
			return fmt.Errorf("%w (%d %s)", ErrStreamLimit, limit/unit.bytes, unit.name)
		}
	}
	return fmt.Errorf("%w (%d bytes)", ErrStreamLimit, limit)
}

// aliasBudget is what the aliases of one stream may still add to it.
type aliasBudget struct {
	limit         int64 // of the stream, for the message
	bytes, values int64
}

func newAliasBudget(streamBytes int, limit int64) *aliasBudget {
	return &aliasBudget{limit: limit, bytes: limit - int64(streamBytes), values: freeAliasValues + int64(streamBytes)}
}

func (b *aliasBudget) spend(added extent) error {
	switch {
	case added.values == 0:
		return nil
	case added.values > b.values:
		return errAliasCount
	case added.bytes > b.bytes:
		return fmt.Errorf("%w once its aliases are expanded", streamLimitError(b.limit))
	}
	b.bytes -= added.bytes
	b.values -= added.values
	return nil
}
