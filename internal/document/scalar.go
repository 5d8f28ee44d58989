package document

import (
	"errors"
	"math"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

var (
	errNotFinite = errors.New("infinity and NaN cannot be sent to a cluster: quote the value if it is text")
	errTag       = errors.New("the value is not of the type that its tag names")
)

// asWritten stands for a scalar that is its own text. Unlike a string, it costs no allocation.
type asWritten struct{}

// scalarValue returns what a server receives when kubectl reads a scalar as
// YAML 1.1 and sends it as JSON.
func scalarValue(n *yaml.Node) (any, error) {
	value, err := resolve(n)
	switch v := value.(type) {
	case uint64:
		return float64(v), nil
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return nil, errNotFinite
		}
		return asSent(v), nil
	}
	return value, err
}

// asSent returns a whole number as an integer, since JSON spells it as one.
func asSent(f float64) any {
	if f == math.Trunc(f) {
		if n, err := strconv.ParseInt(strconv.FormatFloat(f, 'f', -1, 64), 10, 64); err == nil {
			return n
		}
	}
	return f
}

// scalarKey spells a key as kubectl does: "on" is "true", and 0x10 is "16".
func scalarKey(n *yaml.Node) (string, error) {
	if n.Kind != yaml.ScalarNode {
		return "", errKeyType
	}
	value, err := resolve(n)
	if err != nil {
		return "", err
	}
	switch v := value.(type) {
	case asWritten:
		return n.Value, nil
	case string:
		return v, nil
	case bool:
		return strconv.FormatBool(v), nil
	case int64:
		return strconv.FormatInt(v, 10), nil
	case float64:
		return nonFiniteSpeller.Replace(strconv.FormatFloat(v, 'g', -1, 32)), nil
	}
	return "", errKeyType
}

var nonFiniteSpeller = strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf", "NaN", ".nan")

// resolve leaves a scalar's type to the library, except where its YAML 1.2 differs from kubectl's 1.1.
func resolve(n *yaml.Node) (any, error) {
	if n.Style == 0 || n.Tag == "!!bool" {
		switch n.Value {
		case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
			return true, nil
		case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
			return false, nil
		}
	}
	switch n.Tag {
	case "!!null", "!!bool", "!!int", "!!float", "!!binary":
	default: // a date stays text, and other tags mean nothing
		return asWritten{}, nil
	}
	// Only the library takes 0o-7 for a number.
	isSignedOctal := n.Tag != "!!binary" && strings.HasPrefix(n.Value, "0") && strings.Contains(n.Value, "o") && strings.ContainsAny(n.Value, "+-")
	if isSignedOctal && n.Style == 0 {
		return asWritten{}, nil
	}
	var value any
	if isSignedOctal || n.Decode(&value) != nil {
		return nil, errTag
	}
	switch v := value.(type) {
	case int:
		return int64(v), nil
	case string: // JSON has U+FFFD for each byte that is not UTF-8, as does this conversion
		return string([]rune(v)), nil
	}
	return value, nil
}
