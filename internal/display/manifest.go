package display

import (
	"bytes"
	"fmt"
	"regexp"

	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/internal/tree"
)

// The library reads JSON as YAML, where these characters must be escaped, and
// would write the key << bare, which means a merge. With a NUL it gets quotes.
var (
	bannedInYAML = regexp.MustCompile(`[\x7f-\x9f\x{2028}\x{2029}\x{feff}\x{fffe}\x{ffff}]`)
	mergeKey     = regexp.MustCompile(`([{,]"<<)":`)
)

// Manifest writes an object as kubectl does.
func Manifest(obj tree.Map) ([]byte, error) {
	text := bannedInYAML.ReplaceAllFunc(tree.AppendJSON(nil, obj), func(char []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(char)[0])
	})
	hasMergeKey := mergeKey.Match(text)
	text, err := yaml.JSONToYAML(mergeKey.ReplaceAll(text, []byte(`$1\0":`)))
	if err != nil {
		return nil, fmt.Errorf("encoding YAML: %w", err)
	}
	if hasMergeKey {
		text = bytes.ReplaceAll(text, []byte(`"<<\0":`), []byte(`"<<":`))
	}
	return text, nil
}
