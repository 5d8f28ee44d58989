package strategy

import (
	"regexp"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/tree"
)

const maxImagePathLength = 255

// imageReference matches a valid image reference whose tag, if any, is latest. It
// captures the path after the registry.
var imageReference = sync.OnceValue(func() *regexp.Regexp {
	const (
		label     = `[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?`
		registry  = `(?:` + label + `(?:\.` + label + `)*|\[[a-fA-F0-9:]+\])(?::[0-9]+)?`
		component = `[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*`
		digest    = `sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128}`
	)
	return regexp.MustCompile(`^(?:` + registry + `/)?(` + component + `(?:/` + component + `)*)(?::latest)?(?:@(?:` + digest + `))?$`)
})

func fillPullPolicy(m tree.Map, policyField, imageField string) tree.Map {
	switch {
	case !tree.IsZero(m[policyField]):
		return m
	case isLatest(tree.GetString(m, imageField)):
		return tree.With(m, "Always", policyField)
	}
	return tree.With(m, "IfNotPresent", policyField)
}

// isLatest reports whether an image has the tag "latest", or neither tag nor
// digest. A reference that the server cannot parse, such as a placeholder in
// capitals, is not latest.
func isLatest(image string) bool {
	name, _, hasDigest := strings.Cut(image, "@")
	_, tag, hasTag := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ":")
	if tag != "latest" && (hasTag || hasDigest) {
		return false
	}
	if isImageID := len(image) == 64 && strings.Trim(image, "0123456789abcdef") == ""; isImageID {
		return false
	}
	if !strings.Contains(image, "/") {
		image = "docker.io/library/" + image // the limit counts the path in full
	}
	match := imageReference().FindStringSubmatch(image)
	return match != nil && len(match[1]) <= maxImagePathLength
}
