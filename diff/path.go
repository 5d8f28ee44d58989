package diff

import (
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/tree/paths"
)

// Path is a place in an object. The zero value is the whole object.
type Path paths.Printed

func pathOf(p paths.Path) Path { return Path(p.Print()) }

func (p Path) steps() paths.Path { return paths.Printed(p).Path() }

// ParsePath reads what [Path.String] or [Path.Pointer] returns. In a pointer, a
// number is taken for an index. A wildcard is an error.
func ParsePath(text string) (Path, error) {
	steps, err := paths.ParsePlace(text)
	if err != nil {
		return Path{}, fmt.Errorf("path %q: %w", text, err)
	}
	return pathOf(steps), nil
}

// String returns the dotted form, such as .spec.containers[name="app"].image,
// which a rule accepts.
func (p Path) String() string { return paths.Printed(p).Dotted() }

// Pointer returns the JSON pointer. Indexes are those of the live object, or of
// the predicted one for a new item. A parsed path does not know the index of an
// item that it names by keys, so it has no pointer, and gives "". In a JSON
// patch that is the whole object: test for it.
func (p Path) Pointer() string { return paths.Printed(p).Pointer() }

// Child returns the place of a field of the map at p.
func (p Path) Child(field string) Path { return pathOf(append(p.steps(), paths.Field(field))) }

// Equal reports whether p and other are the same place. Unlike ==, it holds
// between a path and the one that is parsed from its String.
func (p Path) Equal(other Path) bool {
	return p == other || (p.String() == other.String() && (p.Pointer() == "" || other.Pointer() == ""))
}

// MarshalText returns the dotted form.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText is [ParsePath].
func (p *Path) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePath(string(text))
	return err
}

// Match reports whether p is at or below a place that pattern names. The pattern
// is a path as a rule writes it, such as .spec.containers[*].image. A filter in
// it sees only the keys by which p names an item. The error is for a malformed pattern.
func (p Path) Match(pattern string) (bool, error) {
	parsed, err := paths.Parse(pattern)
	if err != nil {
		return false, fmt.Errorf("pattern %q: %w", pattern, err)
	}
	return parsed.Covers(p.steps()), nil
}

// Step leads to a field of a map, or to an item of a list.
type Step struct {
	// Field is the name of the field, unless IsItem.
	Field  string
	IsItem bool
	// Index is the item's index, as in [Path.Pointer], or -1 if that is unknown.
	Index int
	// Keys holds the fields that name the item, such as a container's name. It is
	// nil for an item that only its index names.
	Keys map[string]any
}

// Steps returns the way from the top of the object to p.
func (p Path) Steps() []Step {
	path := p.steps()
	steps := slices.Grow([]Step(nil), len(path))
	for _, step := range path {
		steps = append(steps, Step{Field: step.Key, IsItem: step.IsItem, Index: step.Position(), Keys: step.Keys()})
	}
	return steps
}

// Locate returns where the manifest sets the field at path, or else its nearest
// parent. Without a manifest it looks in the live object. It needs Options.Locate.
func (r *Result) Locate(path Path) Position {
	if r.stored != nil && r.stored.positions[path].File != "" {
		return r.stored.positions[path]
	}
	p := r.pair()
	if p == nil || p.call.differ.options.Locate == nil {
		return r.Position
	}
	source, content := p.desiredSource, p.desired
	if source == nil {
		source, content = p.liveSource, p.live.AsRead
	}
	return p.call.differ.locate(source, inManifest(path.steps(), content, p.kind.Root).Pointer())
}
