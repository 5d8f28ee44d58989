package report

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/tree"
)

// A masked value is not base64, so only what diff was asked to show is decoded.

func isSecret(key diff.Key) bool { return key.Group == "" && key.Kind == "Secret" }

// decoded returns a change to a Secret's data with its values as text, if both are.
func decoded(key diff.Key, c change) change {
	if !isSecret(key) || c.Masked || c.topic != ofData {
		return c
	}
	from, fromOK := decodedText(c.From)
	to, toOK := decodedText(c.To)
	// Two spellings of one text would show no difference.
	if fromOK && toOK && from != to {
		c.From, c.To, c.isDecoded = from, to, true
	}
	return c
}

// decodedObject moves the text among a Secret's data to stringData.
func decodedObject(key diff.Key, object tree.Map) tree.Map {
	if !isSecret(key) {
		return object
	}
	binary, texts := tree.Map{}, tree.Map{}
	for name, value := range tree.GetMap(object, "data") {
		if text, ok := decodedText(value); ok {
			texts[name] = text
		} else {
			binary[name] = value
		}
	}
	if len(texts) == 0 || object["stringData"] != nil {
		return object
	}
	object = tree.With(object, texts, "stringData")
	if len(binary) == 0 {
		return tree.Without(object, "data")
	}
	return tree.With(object, binary, "data")
}

// decodedText returns nil for nil, which is an absent value.
func decodedText(value any) (any, bool) {
	encoded, isString := value.(string)
	if !isString {
		return nil, value == nil
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	return string(data), err == nil && utf8.Valid(data) && !strings.ContainsRune(string(data), 0)
}
