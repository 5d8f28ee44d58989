package deployer

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Settings is what the tools' own records and configuration say of a deploy. Packages
// diff/helm and diff/argocd read them. The zero value says nothing.
type Settings struct {
	helm   HelmSettings
	argoCD *ArgoSettings
	// inventory is what the tools' complete hooks found of the last deploy: manifests, or their identities.
	inventory []tree.Map
	// implied holds the manifests that a tool adds of its own accord.
	implied []tree.Map
}

// Inputs is one call's manifests and live objects, less those that cannot be identified.
type Inputs struct {
	// Desired is in the order of the input. Namespaces are as written.
	Desired, Live []*object.Object
	// Server knows the call's CRDs.
	Server *apiserver.Server
	// Renders says that Live holds earlier manifests.
	Renders bool

	// The rest is what the caller said, if anything.
	Tool      *Tool
	Namespace string
}

// Complete returns s with what each tool finds in a call's objects. If the caller named
// a tool, only that one looks. A hook must copy what s points to before changing it.
func (s Settings) Complete(in *Inputs) Settings {
	for _, tool := range tools {
		if tool.complete != nil && (in.Tool == nil || in.Tool == tool) {
			tool.complete(&s, in)
		}
	}
	return s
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
func (s Settings) Inventory() []tree.Map { return slices.Concat(s.inventory, s.helm.inventory()) }

// Owns reports whether the deploy would delete a live object that has no manifest,
// where no inventory tells.
func (s Settings) Owns(live *object.Object) bool { return s.helm.owns(live) }

// Implied returns the manifests that the deploy adds to the caller's, such as the
// Namespace that Argo CD creates. A dump need not have their objects.
func (s Settings) Implied() []tree.Map { return s.implied }
