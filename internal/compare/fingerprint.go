package compare

import (
	"hash/maphash"

	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

var seed = maphash.MakeSeed()

// blank is the fingerprint of a value that compares like an absent one.
const blank = 0

// fingerprint hashes v so that values whose differences would all be dismissed
// hash alike.
func (c *Config) fingerprint(v any, at place) uint64 {
	if len(at.rules) > 0 {
		if at.rules.At(rules.Ignore) != nil || at.isDefault(v) {
			return blank
		}
		if directive := at.rules.At(rules.Retype); directive != nil {
			// The comparison reports a value that does not fit.
			if formed, t, err := retype(v, directive.Type); err == nil {
				v, at.typ = formed, t
			}
		}
	}
	switch typed := v.(type) {
	case nil, absence:
		return blank
	case tree.Map:
		var sum uint64
		for key, child := range typed {
			if hash := c.fingerprint(child, at.field(key, nil, nil)); hash != blank {
				sum += mix(maphash.String(seed, key), hash)
			}
		}
		if len(typed) == 0 {
			return 1
		}
		return sum
	case []any:
		return c.fingerprintList(typed, at)
	}
	if isQuantity, _ := c.isQuantity(at); isQuantity {
		if quantity, err := tree.Quantity(v); err == nil {
			return maphash.Comparable(seed, float32(quantity.AsApproximateFloat64()))
		}
	}
	return maphash.Comparable(seed, v)
}

func (c *Config) fingerprintList(items []any, at place) uint64 {
	if len(items) == 0 {
		return 2
	}
	isSet := c.unordered(at) != nil
	var sum uint64
	for i, item := range items {
		switch hash := c.fingerprint(item, at.item(rules.Only(paths.Before, i, item))); {
		case hash == blank:
		case isSet:
			sum += mix(0, hash)
		default:
			sum = mix(sum, hash)
		}
	}
	return sum
}

func mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }
