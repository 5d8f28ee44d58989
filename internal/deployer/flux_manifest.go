package deployer

import (
	"crypto/x509"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Resolve makes a manifest the one that the tool sends. It returns the place, if any, where
// so much is unknown that the object cannot be compared: a name, a key, a whole map or list.
// If live is an earlier manifest, it is resolved too.
func (p *Plan) Resolve(manifest, live *object.Object, kind *catalog.Kind) (unknown compare.Unknowns) {
	if p.flux == nil || manifest.Root == nil {
		return unknown
	}
	if manifest.Root = withoutPlaceholderBundle(manifest); p.flux.renders {
		live.Root = withoutPlaceholderBundle(live)
		return unknown
	}
	switch member := p.flux.member; {
	case member != nil && member.unapplied != nil && !member.isPrebuilt:
		return compare.Unknowns{Count: 1, Why: member.title() + " has " + strings.Join(member.unapplied, " and ") + " (render with flux build kustomization)"}
	case member != nil && member.substitutes:
		unknown = member.unknownKey
	case p.flux.isUnbuilt && holdsRewritten(manifest.Root):
		var u unbuilt
		manifest.Root = withKnownIdentity(tree.GetMap(u.value(manifest.Root, []any{live.Root}, nil)), manifest.Root)
		manifest.Metadata, unknown = tree.GetMap(manifest.Root, "metadata"), u.unknownKey
	default:
		return unknown
	}
	for _, field := range [...]string{"name", "namespace"} {
		if hasExpression(tree.GetString(manifest.Metadata, field)) && !p.flux.isAlone {
			return compare.Unknowns{Count: 1, Path: paths.Of("metadata", field), Why: "it needs a variable that is not at hand"}
		}
	}
	config := compare.Config{}
	values := config.UnknownIn(manifest.Root)
	if values.Count == 0 {
		return unknown
	}
	var misshapen canon.Finding
	if _, err := canon.Check(manifest.Content(manifest.APIVersion, ""), kind.Root); errors.As(err, &misshapen) {
		if why := tree.WhyUnknown(misshapen.Path.Get(manifest.Root, paths.After)); why != "" {
			return compare.Unknowns{Count: 1, Path: misshapen.Path, Why: why}
		}
	}
	if live.Root == nil { // any other object is Unknown for it, or shows it in a change
		p.Unchecked = append(slices.Clip(p.Unchecked), apiserver.Unchecked{Path: values.Path, Message: "the value is unknown, as " + values.Why})
	}
	return unknown
}

// withoutPlaceholderBundle takes out of a CRD a caBundle that is no certificate, such as
// one that cert-manager is to replace. A server refuses it from 1.31.
func withoutPlaceholderBundle(obj *object.Object) tree.Map {
	if !isCRD(obj) {
		return obj.Root
	}
	keys := []string{"spec", "conversion", "webhook", "clientConfig", "caBundle"}
	text := tree.GetString(obj.Root, keys...)
	if text == "" || tree.IsPlaceholder(text) || hasExpression(text) {
		return obj.Root
	}
	if bundle, err := base64.StdEncoding.DecodeString(text); err == nil && x509.NewCertPool().AppendCertsFromPEM(bundle) {
		return obj.Root
	}
	return tree.Without(obj.Root, keys...)
}
