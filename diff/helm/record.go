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

	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// A stored record has at most 1 MiB, and real ones unpack to ten or twenty times that.
const maxRecordBytes = 64 << 20

// A parsed value takes a hundred times the memory of its shortest text, so values are limited
// too, in proportion to the packed size. A real manifest has about one for each packed byte.
const freeValues, valuesPerByte = 300_000, 2

// The decoders' own errors quote their input, so these take their place.
var (
	errCorrupt   = errors.New("it is corrupt")
	errOversized = fmt.Errorf("it unpacks to more than %d MiB", maxRecordBytes>>20)
	errTooDense  = fmt.Errorf("its manifest has more values than the limit of %d plus %d for each stored byte", freeValues, valuesPerByte)
)

// record is the part of a revision that bears on the next upgrade.
type record struct {
	Namespace   string `json:"namespace"`
	Manifest    string `json:"manifest"`
	ApplyMethod string `json:"apply_method"`
	size        int
}

// decode reads a record: JSON, gzipped, in base64, and in a Secret in base64 again.
func decode(stored tree.Map) (deployer.HelmRecord, error) {
	data, _ := tree.Coerce(stored["data"])
	packed := tree.GetString(data, "release")
	text, size := base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)), len(packed)
	if object.IsSecret(stored) {
		text, size = base64.NewDecoder(base64.StdEncoding, text), base64.StdEncoding.DecodedLen(size)
	}
	unpacked, err := gzip.NewReader(text)
	if err != nil {
		return deployer.HelmRecord{}, errCorrupt
	}
	var content bytes.Buffer
	if size, err := content.ReadFrom(io.LimitReader(unpacked, maxRecordBytes+1)); size > maxRecordBytes {
		return deployer.HelmRecord{}, errOversized
	} else if err != nil {
		return deployer.HelmRecord{}, errCorrupt
	}
	var r *record
	if json.Unmarshal(content.Bytes(), &r) != nil || r == nil || r.Namespace == "" && r.Manifest == "" {
		return deployer.HelmRecord{}, errCorrupt
	}
	r.size = size
	return deployer.HelmRecord{Namespace: r.Namespace, ApplyMethod: r.ApplyMethod, Size: size, Manifests: r.objects}, nil
}

// mostValues counts the marks that may start a value, in text too.
func mostValues(yaml string) (count int) {
	for _, mark := range []string{":", ",", "[", "{", "- ", "-\n", "? "} {
		count += strings.Count(yaml, mark)
	}
	return count
}

func (r *record) objects() (objects []tree.Map, err error) {
	if mostValues(r.Manifest) > freeValues+valuesPerByte*min(r.size, 1<<20) {
		return nil, errTooDense
	}
	set, err := manifest.Read("record", strings.NewReader(r.Manifest), manifest.Options{AllowEmpty: true, MaxStreamBytes: maxRecordBytes})
	if err != nil {
		return nil, errors.New("its manifest cannot be read")
	}
	for _, obj := range set.Objects {
		objects = append(objects, obj.Object)
	}
	return objects, nil
}
