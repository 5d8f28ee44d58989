package object

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// sopsMark opens every value that SOPS encrypts, in each of its file formats.
const sopsMark = "ENC[AES256_GCM,data:"

// IsEncrypted reports whether SOPS wrote the object. A SopsSecret is meant to be stored
// so, for its operator to decrypt.
func (o Object) IsEncrypted() bool {
	sops := tree.GetMap(o.Root, "sops")
	return (sops["mac"] != nil || sops["version"] != nil) && o.Kind != "SopsSecret"
}

// WithEncryptedData is for a Secret that was generated from files which SOPS encrypted. Its
// deployer decrypts those first, so it returns the Secret without SOPS's own keys, and with
// each ciphertext as a tree.Unknown. A ciphertext stays as it is if the
// cluster's Secret has one under that key: then the Pods are the ones that decrypt.
func (o Object) WithEncryptedData(other Object) (_ Object, found bool) {
	if !o.IsSecret() || o.FromCluster() {
		return o, false
	}
	data, stored := tree.Edit{Map: tree.GetMap(o.Root, "data")}, tree.Map(nil)
	if other.FromCluster() {
		stored = tree.GetMap(other.Root, "data")
	}
	isEnvFile := data.Map["sops_mac"] != nil && stored["sops_mac"] == nil
	for key, v := range tree.GetMap(o.Root, "data") {
		if isEnvFile && strings.HasPrefix(key, "sops_") {
			data.Delete(key)
			found = true
		} else if v, isText := v.(string); !isText || v == stored[key] {
			continue
		} else if text := ciphertextIn(v); text != nil && ciphertextIn(tree.GetString(stored, key)) == nil {
			data.Set(key, tree.Unknown(fmt.Sprintf("SOPS has encrypted it (ciphertext %.8x)", sha256.Sum256(text))))
			found = true
		}
	}
	if found {
		o.Root = tree.With(o.Root, data.Map, "data")
	}
	return o, found
}

// ciphertextIn decodes a Secret's value if SOPS encrypted any of it, and otherwise returns nil.
func ciphertextIn(encoded string) []byte {
	if text, err := base64.StdEncoding.DecodeString(encoded); err == nil && bytes.Contains(text, []byte(sopsMark)) {
		return text
	}
	return nil
}
