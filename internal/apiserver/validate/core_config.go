package validate

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

const (
	maxDataBytes             = 1 << 20
	serviceAccountAnnotation = "kubernetes.io/service-account.name"
)

func configuration() group {
	jsonObject := format{encoded(isJSONObject), "a JSON object"}
	return group{
		"ConfigMap": all{fields{"data": configKey.keys(), "binaryData": configKey.keys()}, check(checkConfigMap)},
		"Secret": all{
			fields{"data": all{configKey.keys(), check(func(data *place) { checkDataSize(data, decodedBytes(data)) })}},
			when("type", "kubernetes.io/service-account-token", requiredAt("metadata", "annotations", serviceAccountAnnotation),
				fields{"metadata": fields{"annotations": fields{serviceAccountAnnotation: notEmpty}}}),
			when("type", "kubernetes.io/dockercfg", requiredAt("data", ".dockercfg"), fields{"data": fields{".dockercfg": jsonObject}}),
			when("type", "kubernetes.io/dockerconfigjson", requiredAt("data", ".dockerconfigjson"), fields{"data": fields{".dockerconfigjson": jsonObject}}),
			when("type", "kubernetes.io/basic-auth", check(func(secret *place) {
				secret.at("data").refuseIf(!secret.has("data", "username") && !secret.has("data", "password"), Required, "must have username or password")
			})),
			when("type", "kubernetes.io/ssh-auth", requiredAt("data", "ssh-privatekey"), fields{"data": fields{"ssh-privatekey": notEmpty}}),
			when("type", "kubernetes.io/tls", requiredAt("data", "tls.crt"), requiredAt("data", "tls.key")),
		},
	}
}

// requiredAt is required for a field whose parents may be missing too.
func requiredAt(keys ...string) check {
	return func(p *place) { p.at(keys...).refuseIf(!p.has(keys...), Required, "is required") }
}

func checkConfigMap(configMap *place) {
	size := decodedBytes(configMap.at("binaryData"))
	for entry := range configMap.entries("data") {
		size += len(entry.text())
		if configMap.has("binaryData", entry.key) {
			entry.refuseKey(Duplicate, "binaryData has the same key")
		}
	}
	checkDataSize(configMap.at("data"), size)
}

func checkDataSize(data *place, size int) {
	data.refuseIf(size > maxDataBytes, TooLarge, "the values may total at most 1 MiB")
}

// decodedBytes adds up a map of values in base64.
func decodedBytes(data *place) (size int) {
	for _, value := range tree.GetMap(data.value) {
		if !tree.IsPlaceholder(value) {
			size += base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(tree.GetString(value), "=")))
		}
	}
	return size
}

func isJSONObject(text []byte) bool {
	return json.Unmarshal(text, new(map[string]json.RawMessage)) == nil
}
