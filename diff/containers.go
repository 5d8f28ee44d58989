package diff

import (
	"strings"

	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Container is a container that a deploy would leave.
type Container struct {
	Name, Image string
	// Path is its place, such as .spec.template.spec.initContainers[name="setup"].
	Path Path
	// Position is where the manifest sets it, or its nearest parent. It needs Options.Locate.
	Position Position
	// After holds its fields, and Before those that it has now. Before is nil for a new
	// container. Both have their defaults, and are masked, as in [Result.BeforeAfter].
	Before, After map[string]any
}

// Containers returns each container that the object has after the deploy, whether or not it
// changes: init and ephemeral ones too, and those of a new object or a hook. In a custom
// resource, they are the items of a list named like "containers", and whatever has an image
// under "container", "sidecars" or "steps".
//
// It is empty for an object that is deleted or was not compared, and for a result that was read back.
func (r *Result) Containers() (containers []Container) {
	if r.hook != nil {
		r = r.hook()
	}
	p := r.pair()
	if p == nil {
		return nil
	}
	before, after := r.BeforeAfter()
	eachContainer(after, nil, "", func(path paths.Path, fields tree.Map) {
		container := Container{Name: tree.GetString(fields, "name"), Image: tree.GetString(fields, "image"), Path: pathOf(path), After: fields}
		container.Position = r.Locate(container.Path)
		if old, _ := compare.Follow(path, paths.After, before, p.kind.Root); len(old) == len(path) {
			container.Before = tree.GetMap(old.Get(before, paths.After))
		}
		containers = append(containers, container)
	})
	return containers
}

// eachContainer searches v, which stands under key or is an item of the list there.
func eachContainer(v any, path paths.Path, key string, visit func(paths.Path, tree.Map)) {
	fields := tree.GetMap(v)
	if len(path) > 0 && isContainer(fields, key, path[len(path)-1].IsItem) {
		visit(path, fields)
		return
	}
	eachChild(v, func(step paths.Step, child any) {
		if !step.IsItem {
			key = step.Key
		}
		eachContainer(child, append(path, step), key, visit)
	})
}

func isContainer(fields tree.Map, key string, isItem bool) bool {
	hasImage := tree.GetString(fields, "image") != ""
	if isItem && (key == "containers" || strings.HasSuffix(key, "Containers")) {
		return hasImage || tree.GetString(fields, "name") != ""
	}
	return hasImage && (key == "container" || key == "sidecars" || key == "steps")
}
