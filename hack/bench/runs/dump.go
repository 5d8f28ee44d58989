package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	yaml "go.yaml.in/yaml/v2"
)

// layout is how a file spells a series of objects.
type layout struct {
	head, between, tail string
	encode              func(object) ([]byte, error)
}

// layouts are those of kubectl get for the dump, and of a render for the manifests.
var layouts = map[string]layout{
	"live.json": {`{"apiVersion": "v1", "items": [`, ",\n        ", "], \"kind\": \"List\"}\n", func(o object) ([]byte, error) {
		return json.MarshalIndent(o, "        ", "    ")
	}},
	"live.yaml":    {"apiVersion: v1\nitems:\n", "", "kind: List\n", func(o object) ([]byte, error) { return yaml.Marshal([]object{o}) }},
	"desired.json": {"", "\n", "\n", func(o object) ([]byte, error) { return json.Marshal(o) }},
	"desired.yaml": {"", "---\n", "", func(o object) ([]byte, error) { return yaml.Marshal(o) }},
}

func writeDump(folder, format string, count int) error {
	return errors.Join(
		writeObjects(folder, "live."+format, count, liveObject),
		writeObjects(folder, "desired."+format, count, func(i int) (object, error) { return desiredObject(i), nil }),
	)
}

// writeObjects holds one object at a time, so that this program's memory stays below what it measures.
func writeObjects(folder, name string, count int, generate func(index int) (object, error)) error {
	l, ok := layouts[name]
	if !ok {
		return fmt.Errorf("%s: the formats are json and yaml", name)
	}
	file, err := os.Create(filepath.Join(folder, name))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file) // Flush reports the error of any write
	before := l.head
	for i := 0; i < count && err == nil; i++ {
		var text []byte
		var obj object
		if obj, err = generate(i); err == nil {
			text, err = l.encode(obj)
		}
		_, _ = fmt.Fprintf(out, "%s%s", before, text)
		before = l.between
	}
	_, _ = out.WriteString(l.tail)
	return errors.Join(err, out.Flush(), file.Close())
}
