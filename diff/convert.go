package diff

import (
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// convertLive puts the live object in the manifest's API version, as a server does
// before it merges, if the two differ and the conversion is known.
func (p *pair) convertLive() {
	if p.Manifests || p.desiredSource == nil || !apiserver.Converts(p.Kind, p.Live.APIVersion, p.Desired.APIVersion) {
		return
	}
	checked, err := canon.Check(p.Live.Root, catalog.Unknown)
	if err != nil {
		return // reading the object reports it
	}
	if converted, err := object.Read(apiserver.Convert(checked.Map(), p.Desired.APIVersion, p.plan.Manager)); err == nil {
		p.givenLive, p.Live = checked.Map(), converted
		p.live.Managers, _ = ownership.Read(converted.Metadata["managedFields"]) // a fault has been warned of
	}
}

// inGivenVersion returns a whole object in the version in which the caller gave the live one.
func (p *pair) inGivenVersion(whole tree.Map) tree.Map {
	if p.givenLive == nil || whole == nil {
		return whole
	}
	return apiserver.Convert(whole, tree.GetString(p.givenLive, "apiVersion"), "")
}
