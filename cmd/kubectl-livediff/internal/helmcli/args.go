// Package helmcli renders a release with the user's own helm, as a dry run.
package helmcli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// switches are the flags of helm upgrade, in Helm 3 and 4, that take no value from the next argument.
var switches = []string{
	"atomic", "cleanup-on-fail", "create-namespace", "debug", "dependency-update", "devel", "disable-openapi-validation",
	"enable-dns", "force", "force-conflicts", "force-replace", "help", "hide-notes", "hide-secret", "insecure-skip-tls-verify", "install",
	"kube-insecure-skip-tls-verify", "no-hooks", "pass-credentials", "plain-http", "recreate-pods", "render-subchart-notes",
	"reset-then-reuse-values", "reset-values", "reuse-values", "rollback-on-failure", "skip-crds", "skip-schema-validation",
	"take-ownership", "verify", "wait", "wait-for-jobs",
}

var shorthands = map[string]string{"f": "values", "h": "help", "i": "install", "l": "labels", "n": "namespace", "o": "output"}

// flag is one flag with its value, which is "true" for a switch that was given none.
type flag struct {
	name, value string
	// words is how it was typed.
	words []string
}

// Upgrade is the arguments of helm upgrade.
type Upgrade struct {
	Release, Chart string
	flags          []flag
}

// ErrHelp says that the arguments ask for help.
var ErrHelp = errors.New("help was asked for")

// Parse reads what follows "helm upgrade".
func Parse(args []string) (*Upgrade, error) {
	// Looked for in every word, so that no misreading of a flag can turn the dry run off.
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--dry-run") }) {
		return nil, errors.New("leave out --dry-run: a preview always is one")
	}
	u := &Upgrade{}
	var positional []string
	for len(args) > 0 {
		if !strings.HasPrefix(args[0], "-") {
			positional, args = append(positional, args[0]), args[1:]
			continue
		}
		f, err := readFlag(args)
		if err != nil {
			return nil, err
		}
		u.flags, args = append(u.flags, f), args[len(f.words):]
	}
	switch {
	case u.IsOn("help"):
		return nil, ErrHelp
	case u.values("output") != nil:
		return nil, errors.New("-o is livediff's flag, so put it after --")
	case u.IsOn("hide-secret"):
		return nil, errors.New("leave out --hide-secret: the Secrets are compared, and their values masked")
	case len(positional) != 2:
		return nil, fmt.Errorf("need RELEASE and CHART, but got %d arguments; livediff's own flags go after --", len(positional))
	}
	u.Release, u.Chart = positional[0], positional[1]
	return u, nil
}

func readFlag(args []string) (flag, error) {
	text, isLong := strings.CutPrefix(args[0], "--")
	name, value, hasValue := strings.Cut(text, "=")
	if !isLong { // -f FILE, -fFILE or -f=FILE
		letter := text[1:min(2, len(text))]
		rest := text[1+len(letter):]
		name, value, hasValue = shorthands[letter], strings.TrimPrefix(rest, "="), rest != ""
		if name == "" || (slices.Contains(switches, name) && hasValue && rest[0] != '=') {
			return flag{}, fmt.Errorf("cannot read the flag -%s...: give each of Helm's flags apart, and livediff's after --", letter)
		}
	}
	switch {
	case hasValue:
		return flag{name, value, args[:1]}, nil
	case slices.Contains(switches, name):
		return flag{name, "true", args[:1]}, nil
	case len(args) == 1:
		return flag{}, fmt.Errorf("the flag %s has no value; livediff's own flags go after --", args[0])
	}
	return flag{name, args[1], args[:2]}, nil
}

func (u *Upgrade) values(names ...string) (values []string) {
	for _, f := range u.flags {
		if slices.Contains(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// IsOn reports whether a switch is set. Helm refuses a value that is neither true nor false.
func (u *Upgrade) IsOn(name string) bool {
	values := u.values(name)
	if values == nil {
		return false
	}
	isOn, _ := strconv.ParseBool(values[len(values)-1])
	return isOn
}

// Take removes the flags of these names, and returns their values.
func (u *Upgrade) Take(names ...string) []string {
	values := u.values(names...)
	u.flags = slices.DeleteFunc(u.flags, func(f flag) bool { return slices.Contains(names, f.name) })
	return values
}

// words returns the arguments as they were typed, less the flags of some names.
func (u *Upgrade) words(without ...string) []string {
	words := []string{u.Release, u.Chart}
	for _, f := range u.flags {
		if !slices.Contains(without, f.name) {
			words = append(words, f.words...)
		}
	}
	return words
}
