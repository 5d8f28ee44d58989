package diff

import (
	"fmt"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// checkVersions returns an error unless the two API versions have one shape.
func (p *pair) checkVersions() error {
	if other := p.differ.schemas.Kind(p.Live.APIVersion, p.Kind); other != nil && !p.kind.Inferred {
		// Without a webhook, the server converts a custom resource by relabelling it.
		same := !p.kind.Builtin && (!p.kind.Converted || p.kind.Root.HasShapeOf(other.Root, nil))
		if same || (p.kind.Builtin && p.fitsBothVersions(other.Root)) {
			return nil
		}
	}
	if p.Manifests {
		return nil
	}
	return fmt.Errorf("the manifest is %s and the live object is %s, and %w: fetch the live object as %[1]s",
		p.Desired.APIVersion, p.Live.APIVersion, ErrVersionsDiffer)
}

// fitsBothVersions reports whether every field that either object uses is the
// same in other as in the manifest's version.
func (p *pair) fitsBothVersions(other *catalog.Type) bool {
	for _, content := range []tree.Map{p.Desired.Content(p.Desired.APIVersion, ""), p.Live.Content(p.Live.APIVersion, "")} {
		if checked, err := canon.Check(content, catalog.Unknown); err != nil || !p.kind.Root.HasShapeOf(other, checked.Value) {
			return false
		}
	}
	return true
}
