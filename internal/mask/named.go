package mask

import (
	"path"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/mask/credential"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// field is what a place in a tree tells about the value there.
type field struct {
	// key is the nearest key above the value. name is what the value is known by: that
	// key, or the name of a variable, or the flag before an argument.
	key, name string
	// ofSecret says that the value is written into a Secret.
	ofSecret bool
	// isPassword says that a program takes the value as one.
	isPassword bool
	// sealed says that the value is ciphertext, as in a SealedSecret.
	sealed bool
}

// gzipInBase64 starts the record of a Helm release, which holds the release's Secrets.
const gzipInBase64 = "H4sI"

// child descends to v, the value of a key of parent.
func (f field) child(key string, v any, parent tree.Map) field {
	next := field{key: key, name: key, ofSecret: f.ofSecret && key != "op" && key != "path", sealed: f.key == "encryptedData"}
	switch text := tree.GetString(v); {
	case key == "default" && parent["name"] != nil: // of a parameter
		next.name = tree.GetString(parent["name"])
	case key == "value":
		pointer := tree.GetString(parent["path"]) // of a JSON patch
		next.name = tree.GetString(parent["name"]) + tree.GetString(parent["key"])
		if !credential.IsName(next.name) && credential.IsName(f.name) {
			next.name = f.name // as in password: {value: x}
		}
		if parent["op"] != nil {
			next.name = path.Base(pointer)
			next.ofSecret = next.ofSecret && !strings.HasPrefix(pointer, "/metadata/") || strings.HasPrefix(pointer, "/stringData")
		}
	case f.key == "stringData" && key != "type" && key != "description": // but not its schema in a CRD
		next.name = "password"
	case holdsSecrets(f.key) && !credential.IsName(key) && !strings.HasSuffix(strings.ToLower(key), "name"):
		next.name = "secret"
	case key == "release":
		next.ofSecret = next.ofSecret || strings.HasPrefix(text, gzipInBase64)
	case isPatch(key):
		next.ofSecret = next.ofSecret || strings.Contains(text, "/stringData") ||
			object.IsSecretKind(tree.GetString(parent, "target", "kind")) && (text == "" || mentionsData(text))
	}
	return next
}

// holdsSecrets reports whether charts make a Secret of a map with this key.
func holdsSecrets(key string) bool {
	switch key {
	case "secrets", "secretEnv", "secretEnvs", "secretEnvVars", "secretData", "envSecrets", "envRenderSecret", "extraSecretEnv":
		return true
	}
	return false
}

func isPatch(key string) bool { return strings.HasPrefix(key, "patch") }

func (f field) item(items []any, i int) field {
	f.isPassword = i > 0 && credential.IsArgument(tree.GetString(items[0]), tree.GetString(items[i-1]), tree.GetString(items[i]))
	if i > 0 && !strings.HasPrefix(tree.GetString(items[i]), "-") {
		if flag := tree.GetString(items[i-1]); strings.HasPrefix(flag, "-") && !strings.ContainsAny(flag, "= ") {
			f.name = flag
		}
	}
	return f
}

func (f field) holdsCredential(v any) bool {
	holds := f.ofSecret || f.isPassword || credential.IsName(f.name) && credential.Is(f.name, scalarText(v))
	return holds && v != nil && !tree.IsPlaceholder(v) && !f.sealed
}

// rewrite returns v with each scalar passed through change. What does not change is shared.
func (f field) rewrite(v any, change func(at field, scalar any) any) any {
	switch v := v.(type) {
	case tree.Map:
		return tree.MapValues(v, func(key string, child any) any { return f.child(key, child, v).rewrite(child, change) })
	case []any:
		return tree.MapItems(v, func(i int, item any) any { return f.item(v, i).rewrite(item, change) })
	}
	return change(f, v)
}

// fieldAt returns what a path tells of its end. It is not all if that depends on a
// neighbour which the path does not show.
func fieldAt(steps paths.Path) (f field, isAll bool) {
	for i, step := range steps {
		if !step.IsItem {
			var keys tree.Map
			if i > 0 && (step.Key == "value" || step.Key == "default") {
				keys = steps[i-1].Keys()
			}
			f = f.child(step.Key, nil, keys)
		}
	}
	return f, f.name != "" && f.key != "release" && !steps[len(steps)-1].IsItem && !isInPatch(steps)
}

func isInPatch(steps paths.Path) bool {
	return slices.ContainsFunc(steps, func(step paths.Step) bool { return isPatch(step.Key) })
}
