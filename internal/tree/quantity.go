package tree

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// ParseQuantity takes time in proportion to the exponent, so the text is
// bounded first.
const (
	maxQuantityLength   = 64
	maxQuantityExponent = 100
)

// Errors from Quantity.
var (
	ErrNotQuantity   = errors.New("not a quantity")
	ErrQuantityLimit = fmt.Errorf("a quantity may have at most %d characters and an exponent of ±%d", maxQuantityLength, maxQuantityExponent)
)

// Quantity reads a string or a number as a Kubernetes quantity.
func Quantity(v any) (resource.Quantity, error) {
	var text string
	switch v := v.(type) {
	case string:
		text = strings.TrimSpace(v)
	case int64, float64:
		text = string(AppendScalar(nil, v))
	}
	if len(text) > maxQuantityLength {
		// No suffix has more than two letters.
		if len(strings.Trim(text, "+-.0123456789")) > 2 {
			return resource.Quantity{}, ErrNotQuantity
		}
		return resource.Quantity{}, ErrQuantityLimit
	}
	// ParseQuantity reads "Mi" and "." as zero.
	if digits := strings.TrimLeft(text, "+-."); digits == "" || digits[0] < '0' || digits[0] > '9' {
		return resource.Quantity{}, ErrNotQuantity
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		exponent, err := strconv.Atoi(text[i+1:])
		if errors.Is(err, strconv.ErrRange) || exponent > maxQuantityExponent || exponent < -maxQuantityExponent {
			return resource.Quantity{}, ErrQuantityLimit
		}
	}
	quantity, err := resource.ParseQuantity(text)
	if err != nil {
		return resource.Quantity{}, ErrNotQuantity
	}
	return quantity, nil
}

// EqualQuantities reports whether a and b are quantities of one value.
func EqualQuantities(a, b any) bool {
	left, leftErr := Quantity(a)
	right, rightErr := Quantity(b)
	return leftErr == nil && rightErr == nil && left.Cmp(right) == 0
}
