package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// A stored record has at most 1 MiB, and real ones unpack to ten or twenty times that.
const maxRecordBytes = 64 << 20

// The decoders' own errors quote their input, so these take their place.
var (
	errCorrupt   = errors.New("it is corrupt")
	errOversized = fmt.Errorf("it unpacks to more than %d MiB", maxRecordBytes>>20)
)

// record is the part of a revision that bears on the next upgrade.
type record struct {
	Namespace   string `json:"namespace"`
	Manifest    string `json:"manifest"`
	ApplyMethod string `json:"apply_method"`
}

// decode reads a record: JSON, gzipped, in base64, and in a Secret in base64 again.
func decode(stored tree.Map) (*record, error) {
	data, _ := tree.Coerce(stored["data"])
	text := base64.NewDecoder(base64.StdEncoding, strings.NewReader(tree.GetString(data, "release")))
	if object.IsSecret(stored) {
		text = base64.NewDecoder(base64.StdEncoding, text)
	}
	unpacked, err := gzip.NewReader(text)
	if err != nil {
		return nil, errCorrupt
	}
	var content bytes.Buffer
	if size, err := content.ReadFrom(io.LimitReader(unpacked, maxRecordBytes+1)); size > maxRecordBytes {
		return nil, errOversized
	} else if err != nil {
		return nil, errCorrupt
	}
	var r *record
	if json.Unmarshal(content.Bytes(), &r) != nil || r == nil || r.Namespace == "" && r.Manifest == "" {
		return nil, errCorrupt
	}
	return r, nil
}

func (r *record) mode() diff.Mode {
	if r.ApplyMethod == "ssa" {
		return diff.ServerSide
	}
	return diff.ClientSide // Helm 3 names no method
}

func (r *record) objects() ([]*unstructured.Unstructured, error) {
	set, err := manifest.Read("record", strings.NewReader(r.Manifest), manifest.Options{AllowEmpty: true, MaxStreamBytes: maxRecordBytes})
	if err != nil {
		return nil, errors.New("its manifest cannot be read")
	}
	return set.Objects, nil
}
