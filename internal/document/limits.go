package document

import (
	"errors"
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/tree"
)

const (
	maxObjectBytes = tree.MaxBytes
	maxDepth       = tree.MaxDepth
	// Aliases may add this much to all the streams of a Reader, and more in
	// proportion to their text. Bytes are counted as a report would print them.
	freeAliasValues, freeAliasBytes = 500_000, 8 << 20
	aliasBytesPerByte               = 16
)

// ErrStreamLimit reports a stream past its limit.
var ErrStreamLimit = errors.New("the input is larger than the limit for one stream")

var (
	errObjectSize = errors.New("the object is larger than the limit of 16 MiB")
	errAliasSize  = errors.New("the object is larger than the limit of 16 MiB once its aliases are expanded")
	errAliasCount = errors.New("aliases expand to more values than the limit of 500,000 plus one for each byte of input")
	errAliasBytes = errors.New("aliases expand to more text than the limit of 8 MiB plus 16 times the input")
	errDepth      = errors.New("the object is nested deeper than the limit of 128 levels")
)

// IsAliasLimit reports whether aliases expand past some limit.
func IsAliasLimit(err error) bool {
	return slices.ContainsFunc([]error{errAliasSize, errAliasCount, errAliasBytes, errAliasCycle, ErrStreamLimit}, func(limit error) bool { return errors.Is(err, limit) })
}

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

// aliasBudget is what aliases may still add.
type aliasBudget struct {
	limit, streamBytes int64 // of the stream, and what is left of that
	// The rest lasts over all streams, or a folder of small files could multiply it.
	printed, values int64
}

func (b *aliasBudget) startStream(size, limit int64) {
	if b.limit == 0 {
		b.printed, b.values = freeAliasBytes, freeAliasValues
	}
	*b = aliasBudget{limit, limit - size, b.printed + aliasBytesPerByte*size, b.values + size}
}

func (b *aliasBudget) spend(added extent) error {
	switch {
	case added.values == 0:
		return nil
	case added.values > b.values:
		return errAliasCount
	case added.printed() > b.printed:
		return errAliasBytes
	case added.bytes > b.streamBytes:
		return fmt.Errorf("%w once its aliases are expanded", streamLimitError(b.limit))
	}
	b.streamBytes -= added.bytes
	b.printed -= added.printed()
	b.values -= added.values
	return nil
}
