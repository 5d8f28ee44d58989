package outline

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// A masked value is not base64, so only what diff was asked to show is decoded.

// decoded returns a change to a Secret's data with its values as text, if both are.
func decoded(key diff.Key, c change) change {
	if !object.ID(key).IsSecret() || c.Masked || c.topic != Data {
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
func decodedObject(key diff.Key, body tree.Map) tree.Map {
	if !object.ID(key).IsSecret() {
		return body
	}
	binary, texts := tree.Map{}, tree.Map{}
	for name, value := range tree.GetMap(body, "data") {
		if text, ok := decodedText(value); ok {
			texts[name] = text
		} else {
			binary[name] = value
		}
	}
	if len(texts) == 0 || body["stringData"] != nil {
		return body
	}
	body = tree.With(body, texts, "stringData")
	if len(binary) == 0 {
		return tree.Without(body, "data")
	}
	return tree.With(body, binary, "data")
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
