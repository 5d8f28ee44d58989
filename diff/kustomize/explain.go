package kustomize

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/livediff/livediff/internal/document"
)

// explain finds words of our own for kustomize's error, which may quote a
// Secret's data. Only paths, keys and the names of objects are taken from it.
func (f *files) explain(err error) error {
	message := err.Error()
	if strings.Contains(message, "yaml: ") && len(f.order) > 0 {
		path := f.order[len(f.order)-1]
		text, _ := document.ReadText(bytes.NewReader(f.texts[path]), 0, f.reader.Limit) // its size has been checked
		for doc := range f.reader.Documents(text) {
			if doc.Failure != nil {
				return f.errorAt(path, doc.Failure.At, doc.Failure.Err)
			}
		}
	}
	for _, known := range []struct{ pattern, cause string }{
		{`security; file '([^'\n]+)' is not in or below`, "%s is outside the folder of the kustomization that names it: " + ErrRenderFirst.Error()},
		{`already registered id: ([\w./\[\]:-]+)`, "%s is given twice"},
		{`no matches for Id ([\w./\[\]:-]+)`, "a patch is for %s, which is not among the resources"},
		{`no resource matches strategic merge patch "([\w./\[\]:-]+)"`, "a patch is for %s, which is not among the resources"},
		{`doc is missing (?:path|key): \\?"?(/[\w./~-]*)`, "a JSON patch does not apply: there is no %s"},
		{`unknown field \\*"(\w+)`, "a kustomization has the unknown key %s"},
		{`cycle detected: candidate root '([^'\n]+)'`, "%s is a base of itself, or holds a kustomization that names it"},
		{`unable to find one of .* in directory '([^'\n]+)'`, "%s has no kustomization"},
		{`multiple kustomization files under: (\S+)`, "%s has more than one kustomization"},
		{`(kustomization\.yaml) is empty`, "a %s is empty"},
		{`(kind) should be Kustomization`, "a kustomization's %s must be Kustomization or Component"},
		{`apiVersion for \w+ should be ([\w./]+)`, "a kustomization's apiVersion must be %s"},
		{`cannot unmarshal \w+ into Go struct field \w*\.([\w.]+)`, "a kustomization's %s has the wrong type"},
		{`missing (metadata\.name|kind) in object`, "an object or a patch has no %s"},
		{`lstat ([^:\n]+): no such file`, "%s does not exist"},
	} {
		if found := regexp.MustCompile(known.pattern).FindStringSubmatch(message); found != nil {
			subject := found[1]
			if !strings.Contains(known.cause, "JSON patch") {
				subject = f.name(subject)
			}
			return fmt.Errorf("kustomize: "+known.cause, subject)
		}
	}
	return errors.New("kustomize cannot build it: run kubectl kustomize on the folder for its message, which may quote a Secret")
}
