package validate

import (
	_ "embed"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
)

// constraintsText has the format that docs/schemas.md describes. A test reads
// all of it, so the parser can trust it.
//
//go:embed constraints.txt
var constraintsText string

// constraintsLines undoes a checkout with Windows' line ends.
var constraintsLines = sync.OnceValue(func() string { return strings.ReplaceAll(constraintsText, "\r", "") })

// constraints is what Kubernetes' OpenAPI declares for one Go type.
type constraints struct {
	required []string
	byField  map[string]*constraint
}

// constraint is about one field. Its methods accept nil.
type constraint struct {
	isInt32 bool
	values  enum
	// later holds the values that came after the standard release, with their releases.
	later map[string]int
	// since and until are the first and the last release with the field, or 0.
	since, until int
}

// constraintsOf returns nil for a type that the standard release lacks.
func constraintsOf(goType string) *constraints {
	_, section, found := strings.Cut(constraintsLines(), "\ntype\t"+goType+"\n")
	if !found {
		return nil
	}
	c := &constraints{byField: map[string]*constraint{}}
	for line := range strings.Lines(section) {
		columns := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if columns[0] != "" {
			break
		}
		for _, attribute := range columns[2:] {
			c.add(columns[1], attribute)
		}
	}
	return c
}

func (c *constraints) add(field, attribute string) {
	if attribute == "required" {
		c.required = append(c.required, field)
		return
	}
	if c.byField[field] == nil {
		c.byField[field] = &constraint{later: map[string]int{}}
	}
	constraint := c.byField[field]
	switch name, value, _ := strings.Cut(attribute, "="); name {
	case "int32":
		constraint.isInt32 = true
	case "since":
		constraint.since, _ = strconv.Atoi(value)
	case "until":
		constraint.until, _ = strconv.Atoi(value)
	case "enum":
		for value := range strings.SplitSeq(value, ",") {
			if value, first, isLater := strings.Cut(value, "@"); isLater {
				constraint.later[value], _ = strconv.Atoi(first)
			} else {
				constraint.values = append(constraint.values, value)
			}
		}
	}
}

// HadField reports whether a release has a field that a later one removed, so
// that its struct does not declare it.
func HadField(parent *catalog.Fields, name string, running release.Release) bool {
	c := constraintOn(parent, name)
	return c != nil && c.since <= running.OrStandard() && running.OrStandard() <= c.until
}

// IsTooNew reports whether the type t declares a field that came after a release.
func IsTooNew(t *catalog.Type, name string, running release.Release) bool {
	c := constraintOn(t.Def, name)
	return c != nil && running.Before(c.since)
}

// IsInt32 reports whether a field of the type t is an integer of 32 bits.
func IsInt32(t *catalog.Type, name string) bool {
	c := constraintOn(t.Def, name)
	return c != nil && c.isInt32
}

// constraintOn serves predictions, so it must not reach the tables of rules, which they do not link.
func constraintOn(parent *catalog.Fields, name string) *constraint {
	if parent == nil {
		return nil
	}
	if all := constraintsByType.Get(parent.GoType, constraintsOf); all != nil {
		return all.byField[name]
	}
	return nil
}

func (c *constraints) checkRequired(p *place) {
	for _, field := range c.required {
		switch constraint := c.byField[field]; {
		case p.has(field):
		case constraint != nil && constraint.values != nil:
			p.at(field).refuse(Required, "is required, and must be "+constraint.values.String())
		default:
			p.at(field).refuse(Required, "is required")
		}
	}
}

// checkRelease refuses a field that the server lacks, and reports whether the field is one to validate.
func (c *constraint) checkRelease(field *place) bool {
	if c == nil {
		return true
	}
	if field.Release.Before(c.since) && !field.typ.IsFilled() {
		field.refuse(TooNew, fmt.Sprintf("Kubernetes 1.%d has no such field: it came in 1.%d", field.Release.Minor, c.since))
	}
	return c.since <= field.Release.OrStandard()
}

func (c *constraint) checkValue(p *place) {
	if c == nil {
		return
	}
	for item := range p.items() {
		c.checkValue(item)
	}
	if c.isInt32 {
		if n, _ := p.integer(); n < math.MinInt32 || n > math.MaxInt32 {
			p.refuse(Invalid, "must fit in 32 bits: at most 2147483647")
		}
	}
	isSet := p.has() || p.typ.Name == "" // a list's items have no name, and are never unset
	if first, isLater := c.later[p.text()]; c.values != nil && isSet && (!isLater || p.Release.Before(first)) {
		c.values.apply(p)
	}
}
