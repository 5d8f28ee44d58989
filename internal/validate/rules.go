package validate

import (
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// A check refuses what is wrong at a place.
type check func(*place)

// fields holds the checks of a struct's fields. Each runs only if its field is set.
type fields map[string]check

// rules is what the server asks of one Go type of the API, wherever it is used.
type rules struct {
	fields fields
	// check is for what involves several fields.
	check check
	// name is the format of a kind's names, if they are not DNS subdomains.
	name format
}

// group is one API group's rules, keyed by Go name ("Container"), or by version
// and name where versions differ ("v1beta1.Ingress").
type group map[string]rules

func groupNamed(name string) group {
	if name == "meta" {
		return meta()
	}
	return nil
}

var rulesByType sync.Map // of *catalog.Fields to *rules

func rulesOf(def *catalog.Fields) *rules {
	if found, ok := rulesByType.Load(def); ok {
		return found.(*rules)
	}
	groupName, versioned, _ := strings.Cut(def.GoType, "/")
	table := groupNamed(groupName)
	found, ok := table[versioned]
	if !ok {
		_, name, _ := strings.Cut(versioned, ".")
		found = table[name]
	}
	if found.name.accepts == nil {
		found.name = pathSegment
	}
	rulesByType.Store(def, &found)
	return &found
}

// walk applies the rules of each struct at or below p.
func walk(p *place) {
	switch p.typ.Form {
	case catalog.List:
		for item := range p.items() {
			walk(item)
		}
	case catalog.Struct:
		rules := rulesOf(p.typ.Def)
		for field := range p.entries() {
			if check := rules.fields[field.key]; check != nil && field.has() {
				check(field)
			}
			if tree.IsContainer(field.value) {
				walk(field)
			}
		}
		if rules.check != nil {
			rules.check(p)
		}
	}
}
