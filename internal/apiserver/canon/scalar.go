package canon

import (
	"encoding/base64"
	"errors"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

var (
	errNotBase64   = errors.New("not base64")
	errNotTime     = errors.New("not an RFC 3339 time")
	errNotDuration = errors.New("not a duration")
)

// decode is respell for a scalar that may not even have the type t.
func decode(v any, t *catalog.Type) (any, error) {
	fits := false
	switch v.(type) {
	case string:
		fits = t.Form != catalog.Bool && t.Form != catalog.Int && t.Form != catalog.Float
	case int64:
		fits = t.Form == catalog.Int || t.Form == catalog.Float || t.Form == catalog.IntOrString || t.Form == catalog.Quantity
	case float64:
		fits = t.Form == catalog.Float || t.Form == catalog.Quantity
	case bool:
		fits = t.Form == catalog.Bool
	}
	if !fits {
		return v, mismatch(v, t)
	}
	return respell(v, t)
}

// respell returns a scalar as the server writes it back.
func respell(v any, t *catalog.Type) (any, error) {
	if t.Form == catalog.Quantity {
		return respellQuantity(v, t.Milli)
	}
	text, isString := v.(string)
	if !isString {
		return v, nil
	}
	var spelled string
	var err error
	switch t.Form {
	case catalog.Bytes:
		spelled, err = respellBase64(text)
	case catalog.Time:
		spelled, err = respellTime(text, time.RFC3339)
	case catalog.MicroTime:
		spelled, err = respellTime(text, "2006-01-02T15:04:05.000000Z07:00")
	case catalog.Duration:
		spelled, err = respellDuration(text)
	default:
		return v, nil
	}
	if err != nil || spelled == text {
		return v, err
	}
	return spelled, nil
}

func respellQuantity(v any, milli bool) (any, error) {
	if isPlainlyCanonical(tree.GetString(v)) {
		return v, nil
	}
	quantity, err := tree.Quantity(v)
	if err != nil {
		return v, err
	}
	if milli {
		quantity.RoundUp(resource.Milli)
	}
	spelled := quantity.String()
	if spelled == tree.GetString(v) {
		return v, nil
	}
	// String has no suffix above E, and prints 1000E as 1.
	if again, err := tree.Quantity(spelled); err != nil || again.Cmp(quantity) != 0 {
		return v, nil //nolint:nilerr // the value is valid; only its respelling is not
	}
	return spelled, nil
}

// isPlainlyCanonical spares most quantities the parser: a whole number below 1000
// is already in its largest unit.
func isPlainlyCanonical(text string) bool {
	suffix := strings.TrimLeft(text, "0123456789")
	digits := len(text) - len(suffix)
	return digits >= 1 && digits <= 3 && text[0] != '0' && (suffix == "" || suffix == "m" || suffix == "Mi" || suffix == "Gi")
}

func respellBase64(text string) (string, error) {
	body := strings.TrimSuffix(strings.TrimSuffix(text, "="), "=")
	if len(text)%4 == 0 && isBase64Alphabet(body) {
		// Only the last group can be spelled in more than one way.
		var group [3]byte
		if _, err := strictBase64.Decode(group[:], []byte(text[max(len(text)-4, 0):])); err == nil {
			return text, nil
		}
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", errNotBase64
	}
	return base64.StdEncoding.EncodeToString(decoded), nil
}

var strictBase64 = base64.StdEncoding.Strict()

func isBase64Alphabet(text string) bool {
	// One bit for each of + / 0-9, and for each of A-Z a-z. A table has no
	// branch to mispredict on random data.
	alphabet := [4]uint64{0x03ff880000000000, 0x07fffffe07fffffe}
	valid := uint64(1)
	for i := range len(text) {
		valid &= alphabet[text[i]>>6] >> (text[i] & 63)
	}
	return valid == 1
}

func respellTime(text, layout string) (string, error) {
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return "", errNotTime
	}
	return moment.UTC().Format(layout), nil
}

func respellDuration(text string) (string, error) {
	duration, err := time.ParseDuration(text)
	if err != nil {
		return "", errNotDuration
	}
	return duration.String(), nil
}
