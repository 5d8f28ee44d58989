package document

import (
	"encoding/base64"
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

func resolve(n *yaml.Node) (any, error) {
	switch {
	case n.Style&yaml.TaggedStyle != 0:
		return resolveTagged(n)
	case n.Style != 0: // quoted, or a block
		return asWritten{}, nil
	}
	return resolvePlain(n.Value), nil
}

func resolveTagged(n *yaml.Node) (any, error) {
	value := resolvePlain(n.Value)
	var ok bool
	switch n.Tag {
	case "!!null":
		ok = value == nil
	case "!!bool":
		_, ok = value.(bool)
	case "!!int":
		_, signed := value.(int64)
		_, unsigned := value.(uint64)
		ok = signed || unsigned
	case "!!float":
		if whole, isInt := value.(int64); isInt {
			value = float64(whole)
		}
		_, ok = value.(float64)
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(n.Value)
		// JSON has U+FFFD for each byte that is not UTF-8, as does this conversion.
		value, ok = string([]rune(string(data))), err == nil
	default: // a date stays text, and other tags mean nothing
		return asWritten{}, nil
	}
	if !ok {
		return nil, errTag
	}
	return value, nil
}

func resolvePlain(text string) any {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1)
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1)
	case ".nan", ".NaN", ".NAN":
		return math.NaN()
	}
	switch c := text[0]; {
	case c == '.' && len(text) > 1:
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return f
		}
	case c == '+', c == '-', '0' <= c && c <= '9':
		if number, ok := parseNumber(strings.ReplaceAll(text, "_", "")); ok {
			return number
		}
	}
	return asWritten{}
}

// parseNumber reads Go's integer forms (0644, 0o644, 0x1f, 0b11) and decimal floats.
func parseNumber(text string) (any, bool) {
	if strings.Trim(text, "0123456789+-.abcdefABCDEFxXoO") != "" {
		return nil, false // as most do, and a failed parse allocates
	}
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return n, true
	}
	if n, err := strconv.ParseUint(text, 0, 64); err == nil {
		return n, true
	}
	if digits, binary := strings.CutPrefix(text, "0b"); binary { // kubectl takes a sign here too
		n, err := strconv.ParseInt(digits, 2, 64)
		return n, err == nil
	}
	if strings.Trim(text, "0123456789+-.eE") != "" {
		return nil, false
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil
}
