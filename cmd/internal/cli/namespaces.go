package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/tree"
)

// namespaceMap holds the values of --map-namespace, from OLD to NEW.
type namespaceMap map[string]string

func parseNamespaceMap(values []string) (namespaceMap, error) {
	mapped := namespaceMap{}
	for _, text := range splitAtCommas(values) {
		from, to, _ := strings.Cut(text, "=")
		switch {
		case from == "" || to == "" || strings.Contains(to, "="):
			return nil, fmt.Errorf("bad --map-namespace: %q is not OLD=NEW", text)
		case mapped[from] != "" && mapped[from] != to:
			return nil, fmt.Errorf("bad --map-namespace: %q is mapped twice", from)
		}
		mapped[from] = to
	}
	return mapped, nil
}

// apply moves the objects of each OLD namespace in the first side that has any.
// References to a namespace stay, so that one into the wrong environment shows.
func (m namespaceMap) apply(sides ...input) error {
	pending := maps.Clone(m)
	for _, side := range sides {
		if len(pending) == 0 {
			break
		}
		moved := map[string]bool{}
		for _, obj := range side.Objects {
			field := namespaceField(obj)
			if from := tree.GetString(obj.Object, "metadata", field); pending[from] != "" {
				moved[from], obj.Object = true, tree.With(obj.Object, pending[from], "metadata", field)
			}
		}
		maps.DeleteFunc(pending, func(from, _ string) bool { return moved[from] })
	}
	if len(pending) > 0 {
		return fmt.Errorf("bad --map-namespace: no object is in the namespace %q", slices.Min(slices.Collect(maps.Keys(pending))))
	}
	return nil
}

func namespaceField(obj *unstructured.Unstructured) string {
	if key := keyOf(obj); key.Group == "" && key.Kind == "Namespace" {
		return "name"
	}
	return "namespace"
}
