package validate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// enum lists the values that a string may have.
type enum []string

func (values enum) apply(p *place) {
	text, ok := p.value.(string)
	if !ok || slices.Contains(values, text) {
		return
	}
	p.refuse(Unsupported, "must be "+values.String()+didYouMean(text, values))
}

const adviceMark = ": did you mean "

// didYouMean returns the end of a message, which is empty if no choice is near.
func didYouMean(text string, choices []string) string {
	if nearest := Nearest(text, choices); nearest != "" && len(choices) > 1 {
		return adviceMark + strconv.Quote(nearest) + "?"
	}
	return ""
}

func (values enum) String() string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return alternatives(quoted)
}

// between bounds an integer, inclusively.
type between [2]int64

func atLeast(least int64) between { return between{least, math.MaxInt64} }

var (
	nonNegative = between{0, math.MaxInt64}
	positive    = between{1, math.MaxInt64}
	portNumber  = between{1, math.MaxUint16}
)

func (bounds between) apply(p *place) {
	switch n, ok := p.integer(); {
	case !ok || bounds[0] <= n && n <= bounds[1]:
	case bounds[0] == bounds[1]:
		p.refuse(Invalid, fmt.Sprintf("must be %d", bounds[0]))
	case bounds[1] == math.MaxInt64:
		p.refuse(Invalid, fmt.Sprintf("must be at least %d", bounds[0]))
	default:
		p.refuse(Invalid, fmt.Sprintf("must be from %d to %d", bounds[0], bounds[1]))
	}
}

// maxLength bounds a string's bytes.
type maxLength int

func (limit maxLength) apply(p *place) {
	if len(p.text()) > int(limit) {
		p.refuse(TooLarge, fmt.Sprintf("may have at most %d characters", limit))
	}
}

// portNumberOrName is for an int-or-string.
func portNumberOrName() rule { return all{portNumber, portName} }

// countOrPercent is for an int-or-string, and bounds the percentage.
type countOrPercent struct{ atMost100 bool }

func (c countOrPercent) apply(p *place) {
	between{0, math.MaxInt32}.apply(p)
	text, ok := p.value.(string)
	if !ok {
		return
	}
	digits, isPercent := strings.CutSuffix(text, "%")
	if !isPercent || digits == "" || strings.Trim(digits, "0123456789") != "" {
		p.refuse(Invalid, `must be a whole number without quotes, or a percentage like "25%"`)
	} else if percent, err := strconv.Atoi(digits); c.atMost100 && (err != nil || percent > 100) {
		p.refuse(Invalid, "must be at most 100%")
	}
}

// isNone reports whether a countOrPercent is 0 or 0%.
func isNone(v any) bool {
	text, _ := v.(string)
	return v == int64(0) || len(text) > 1 && strings.TrimLeft(text, "0") == "%"
}

func nonNegativeQuantity(p *place) {
	quantity, _ := p.quantity()
	p.refuseIf(quantity.Sign() < 0, Invalid, "must not be negative")
}

func positiveQuantity(p *place) {
	quantity, ok := p.quantity()
	p.refuseIf(ok && quantity.Sign() <= 0, Invalid, "must be greater than 0")
}

func checkIsObject(p *place) {
	_, ok := p.value.(tree.Map)
	p.refuseIf(!ok, Invalid, "must be a map")
}

func checkNotFalse(p *place) { p.refuseIf(p.value == false, Invalid, "must be true or unset") }
