package deployer

import (
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Settings is what the tools' own records and configuration say of a deploy. Packages
// diff/helm and diff/argocd read them. The zero value says nothing.
type Settings struct {
	helm   HelmSettings
	argoCD *ArgoSettings
}

// OrNone returns a copy of s, which may be nil.
func (s *Settings) OrNone() Settings {
	if s == nil {
		return Settings{}
	}
	return *s
}

// WithHelm returns a copy of s with Helm's settings replaced.
func (s *Settings) WithHelm(helm HelmSettings) *Settings {
	changed := s.OrNone()
	changed.helm = helm
	return &changed
}

// WithArgoCD returns a copy of s with Argo CD's settings replaced.
func (s *Settings) WithArgoCD(argoCD *ArgoSettings) *Settings {
	changed := s.OrNone()
	changed.argoCD = argoCD
	return &changed
}

// Inventory names the objects that the last deploy made. One that has no manifest now is deleted.
func (s Settings) Inventory() []tree.Map { return s.helm.inventory() }

// Owns reports whether the deploy would delete a live object that has no manifest,
// where no inventory tells.
func (s Settings) Owns(live *object.Object) bool { return s.helm.owns(live) }
