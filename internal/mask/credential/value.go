package credential

import (
	"regexp"
	"strings"
	"sync"
)

// Is reports whether the value of a field, variable or flag is a credential.
func Is(name, value string) bool { return certaintyOf(name).holds(value) }

func (c certainty) holds(value string) bool {
	if value = strings.TrimSpace(value); c == never || isReference(value) {
		return false
	}
	switch c {
	case ifRandom:
		return isRandom(value) && !isObjectName(value)
	case unlessName:
		return !strings.ContainsAny(value, " \n") && !isObjectName(value) && (isRandom(value) || !keyName().MatchString(value))
	case unlessObjectName:
		return !isObjectName(value)
	default:
		return true
	}
}

// lazy compiles on first use, which most runs never come to.
func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	setting = lazy(`^(?i:|true|false|yes|no|on|off|none|null|nil|~|enabled|disabled|required|optional|auto|string|bearer|basic|-?\d{1,3}|\d+(ms|s|m|h|d)|\{\}|\[\]|\*+( \(\w+\))?)$`)
	// A variable, a template, a placeholder, a call, or the address of a value in a store.
	indirection = lazy(`^\W*\$[({]|(?i:placeholder)|\$\(.+\)|\$\{.+\}|\$__\w+\{|\{\{|\{%|<[\w .:/#-]+>|^%(s|v|\(|\{|\w+%$)|^\x60|^ENC\[|^\$[\d@*]$|^[a-z_][\w.]*(\(.*\)|\[.*\]|[(\[]["']?)[;,]?$|` +
		`^([a-z][a-z0-9+]*://|(vault|arn|file|env|secret|secretref|ssm):|os\.environ|process\.env)|^([A-Z]+_)+(PASSWORD|TOKEN|SECRET|KEY)$`)
	pathOrVariable = lazy(`^(\.{0,2}/|~/|\$)[A-Za-z_.][\w.:/@$-]*$`)
	objectName     = lazy(`^[a-z][a-z0-9]*([-./][a-z0-9]+)+$`)
	// The name of a key is in one style: lower case, upper case or camel case.
	keyName = lazy(`^([a-z\d_./:-]+|[A-Z\d_./:-]+|[a-z\d]*([A-Z]?[a-z]+|[_./:-]|ID|URL|API)+)$`)
)

// isReference reports whether a value only says whether there is a credential, or where.
func isReference(value string) bool {
	if len(value) > 4*maxName {
		return strings.HasPrefix(value, "ENC[")
	}
	// Base64 may start with a slash, and a password with a dollar sign.
	return setting().MatchString(value) || indirection().MatchString(value) ||
		pathOrVariable().MatchString(value) && classesIn(value) != lower|upper|digit
}

// isObjectName allows for a hash at the end, as kustomize adds, and not for a UUID or a token with a prefix.
func isObjectName(value string) bool {
	if !objectName().MatchString(value) {
		return false
	}
	last := strings.LastIndexAny(value, "-./")
	return len(value)-last <= 11 && !isRandom(value[:last])
}

const (
	lower = 1 << iota
	upper
	digit
)

func classesIn(text string) (classes int) {
	for i := range len(text) {
		switch c := text[i]; {
		case isLower(c):
			classes |= lower
		case isUpper(c):
			classes |= upper
		case isDigit(c):
			classes |= digit
		}
	}
	return classes
}

// isRandom reports whether a value is one word, with a run of letters and digits that no name has.
func isRandom(value string) bool {
	const minRun = 8
	if strings.ContainsAny(value, " \n") {
		return false
	}
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("-_./:,=", r) }) {
		if classes := classesIn(run); len(run) >= minRun && (classes > digit || HasRandomCase(run)) {
			return true
		}
	}
	return false
}

// HasRandomCase reports whether a word changes case more often than camel case does.
func HasRandomCase(word string) bool {
	changes := 0
	for i := 1; i < len(word); i++ {
		if isLower(word[i-1]) && isUpper(word[i]) {
			changes++
		}
	}
	return changes >= 2 && changes*6 > len(word)
}
