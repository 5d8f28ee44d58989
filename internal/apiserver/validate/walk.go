package validate

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/base/memo"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// group holds the rules of one API group's Go types, which apply wherever a type
// is used. It is keyed by Go name ("Container"), or by version and name where
// versions differ ("v1beta1.DeviceRequest"), which replaces the entry for all.
type group map[string]rule

// groups is keyed by the first label of the API group, as in k8s.io/api.
func groups() map[string]func() group {
	return map[string]func() group{
		"admissionregistration": admissionregistration,
		"apiextensions":         apiextensions,
		"apiregistration":       apiregistration,
		"apps":                  apps,
		"autoscaling":           autoscaling,
		"batch":                 batch,
		"certificates":          certificates,
		"coordination":          coordination,
		"core":                  core,
		"discovery":             discovery,
		"events":                events,
		"flowcontrol":           flowcontrol,
		"meta":                  meta,
		"networking":            networking,
		"node":                  node,
		"policy":                policy,
		"rbac":                  rbac,
		"resource":              resources,
		"scheduling":            scheduling,
		"storage":               storage,
		"storagemigration":      storagemigration,
	}
}

func newGroup(name string) group {
	if build := groups()[name]; build != nil {
		return build()
	}
	return nil
}

// typeRules is all that is asked of one Go type.
type typeRules struct {
	constraints
	isStandard bool
	rule       rule // or nil
	passed     []passOver
	isDropped  dropped // or nil
}

// The tables are built on first use, one group and one type at a time.
var (
	rulesByType       memo.Map[*catalog.Fields, *typeRules]
	groupByName       memo.Map[string, group]
	constraintsByType memo.Map[string, *constraints]
)

func rulesOf(def *catalog.Fields) *typeRules { return rulesByType.Get(def, newTypeRules) }

// newTypeRules gives no rules to a version that the standard release lacks:
// the old betas were laxer, in many small ways.
func newTypeRules(def *catalog.Fields) *typeRules {
	generated := constraintsByType.Get(def.GoType, constraintsOf)
	if generated == nil {
		return &typeRules{}
	}
	groupName, versioned, _ := strings.Cut(def.GoType, "/")
	row := strategy.Lookup(groupByName.Get(groupName, newGroup), versioned)
	rules := &typeRules{isStandard: true, constraints: *generated, rule: row}
	parts, ok := row.(all)
	if !ok {
		parts = all{row}
	}
	for _, part := range parts {
		switch part := part.(type) {
		case passOver:
			rules.passed = append(rules.passed, part)
		case dropped:
			rules.isDropped = part
		}
	}
	return rules
}

// passOver picks the fields of a type that the server does not validate. It is
// a whole row, or a direct part of one.
type passOver func(field *place) bool

func (passOver) apply(*place) {}

// dropped picks the values of a type that the server sets aside before it
// validates. It is a direct part of a row.
type dropped func(*place) bool

func (dropped) apply(*place) {}

// unchecked passes over these fields.
func unchecked(names ...string) passOver {
	return func(field *place) bool { return slices.Contains(names, field.key) }
}

// uncheckedWithout passes over fields unless their feature gate is known to be on.
// A server that has it off drops them unseen.
func uncheckedWithout(gate *release.Gate, names ...string) passOver {
	return func(field *place) bool { return slices.Contains(names, field.key) && !field.Release.Has(gate) }
}

// walk applies the rules of each struct at or below p.
func walk(p *place) {
	free := p.places
	switch p.typ.Form {
	case catalog.List:
		for item := range p.items() {
			walk(item)
		}
	case catalog.Map:
		for entry := range p.entries() {
			walk(entry)
		}
	case catalog.Struct:
		walkStruct(p)
	}
	p.places = free
}

func walkStruct(p *place) {
	content, ok := p.value.(tree.Map)
	if !ok {
		return
	}
	rules := rulesOf(p.typ.Def)
	if rules.isDropped != nil && rules.isDropped(p) {
		return
	}
	rules.checkRequired(p)
	for key, value := range content {
		typ := p.typ.Field(key)
		constraint, holdsStructs := rules.byField[key], typ.Form == catalog.Struct || typ.Elem != nil && typ.Elem.Form == catalog.Struct
		if constraint == nil && !holdsStructs {
			continue
		}
		field := p.below(value, typ, key, paths.Absent)
		if !constraint.checkRelease(field) || slices.ContainsFunc(rules.passed, func(passes passOver) bool { return passes(field) }) {
			continue
		}
		constraint.checkValue(field)
		if holdsStructs {
			walk(field)
		}
	}
	if rules.rule != nil {
		rules.rule.apply(p)
	}
}
