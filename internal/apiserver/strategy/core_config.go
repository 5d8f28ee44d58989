package strategy

import (
	"encoding/base64"

	"github.com/livediff/livediff/internal/tree"
)

func configuration() group {
	return group{
		types: map[string]Type{
			"Secret":         {Default: foldStringData, Aliases: map[string]string{"stringData": "data"}, HoldsSecrets: true},
			"ServiceAccount": {Default: defaultServiceAccount},
		},
		kinds: map[string]Kind{
			"ConfigMap": {refuses: altersSealedData},
			"Secret":    {fixed: []string{"type"}, refuses: altersSealedData},
		},
	}
}

// foldStringData moves stringData, which is never stored, into data. A value
// that is not a string stays where it is.
func foldStringData(secret tree.Map) tree.Map {
	texts := tree.GetMap(secret, "stringData")
	data, rest := tree.Edit{Map: tree.GetMap(secret, "data")}, tree.Edit{Map: texts}
	for key, v := range texts {
		if text, ok := v.(string); ok || v == nil {
			data.Set(key, encodeSecret(text))
			rest.Delete(key)
		}
	}
	if tree.SameMap(rest.Map, texts) {
		return secret
	}
	secret = tree.With(secret, data.Map, "data")
	if len(rest.Map) == 0 {
		return tree.Without(secret, "stringData")
	}
	return tree.With(secret, rest.Map, "stringData")
}

// encodeSecret does not encode SOPS ciphertext or kubectl diff's mask, which must stay recognizable.
func encodeSecret(text string) string {
	if tree.IsPlaceholder(text) {
		return text
	}
	return base64.StdEncoding.EncodeToString([]byte(text))
}

// defaultServiceAccount keeps only the name of each secret reference.
func defaultServiceAccount(account tree.Map) tree.Map {
	return eachItem(account, "secrets", func(reference tree.Map) tree.Map {
		for _, field := range [...]string{"apiVersion", "kind", "namespace", "uid", "resourceVersion", "fieldPath"} {
			reference = tree.Without(reference, field)
		}
		return reference
	})
}

func altersSealedData(c change) bool {
	return isTrue(c.live["immutable"]) && (c.Under("immutable") || c.Under("data") || c.Under("binaryData"))
}
