package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/kustomize"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// InputFlags are the flags that every command has.
type InputFlags struct {
	// Config is nil unless --config was given.
	Config        *string
	AllowEmpty    bool
	MaxStreamSize string
}

// input is what was read from some paths, and what could not be.
type input struct {
	*manifest.Set
	name string
	err  error
}

func load(opts manifest.Options, paths ...string) input {
	set, err := manifest.Load(opts, paths...)
	return input{set, strings.Join(paths, ", "), err}
}

// unusable reports whether reading failed and left nothing to work on.
func (in input) unusable() bool { return in.err != nil && len(in.Objects) == 0 }

// readOptions checks the flags against all the paths that a command will read.
func (c Console) readOptions(flags InputFlags, paths ...[]string) (manifest.Options, error) {
	all := slices.Concat(paths...)
	if first := slices.Index(all, "-"); first >= 0 && slices.Contains(all[first+1:], "-") {
		return manifest.Options{}, errors.New(`standard input can be read only once, but "-" is given twice`)
	}
	limit, err := parseSize(flags.MaxStreamSize)
	return manifest.Options{MaxStreamBytes: limit, AllowEmpty: flags.AllowEmpty, Stdin: c.Stdin, ShareValues: true, Kustomize: kustomize.Build}, err
}

func parseSize(text string) (int64, error) {
	if text == "" {
		return 0, nil
	}
	digits := strings.TrimRight(text, "kKMGiB")
	units := map[string]int64{"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30}
	unit := units[strings.TrimSuffix(text[len(digits):], "B")]
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || n <= 0 || unit == 0 || n > (1<<60)/unit {
		return 0, fmt.Errorf("bad --max-stream-size %q: use a size such as 64Mi or 2Gi", text)
	}
	return n * unit, nil
}

// keyOf tolerates a malformed object: a field of the wrong type reads as "".
func keyOf(obj *unstructured.Unstructured) diff.Key {
	group, _ := object.SplitAPIVersion(tree.GetString(obj.Object, "apiVersion"))
	return diff.Key{
		Group:     group,
		Kind:      tree.GetString(obj.Object, "kind"),
		Namespace: tree.GetString(obj.Object, "metadata", "namespace"),
		Name:      tree.GetString(obj.Object, "metadata", "name"),
	}
}
