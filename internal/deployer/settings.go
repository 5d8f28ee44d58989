package deployer

import (
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Settings is what the tools' own records and configuration say of a deploy. Packages
// diff/helm and diff/argocd read them. The zero value says nothing.
type Settings struct {
	helm      HelmSettings
	helmFlags HelmFlags
	argoCD    *ArgoSettings
	flux      *fluxDump
	// inventory is what Complete found of the last deploy: manifests, or their identities.
	inventory []tree.Map
	// implied holds the manifests that a tool adds of its own accord.
	implied           []tree.Map
	createdNamespaces []string
	// verdicts is what the tools found of their own records and settings.
	verdicts []Verdict
}

// Verdict is about the deploy as a whole. It stands on the object that holds the tool's
// record or settings, which need not exist yet.
type Verdict struct {
	object.ID
	Tool *Tool
	// Refusals says why the tool would fail, and Err why the object cannot be used.
	Refusals []apiserver.Refusal
	Err      error
}

// Verdicts returns what Complete found.
func (s Settings) Verdicts() []Verdict { return s.verdicts }

// WithHelmFlags returns s with the flags that Helm is run with.
func (s Settings) WithHelmFlags(flags HelmFlags) Settings {
	s.helmFlags = flags
	return s
}

// Inputs is one call's manifests and live objects, less those that cannot be identified.
type Inputs struct {
	// Desired is in the order of the input. Namespaces are as written. A tool
	// that builds its manifests puts each result in place of the Object.
	Desired, Live []*object.Object
	// Server knows the call's CRDs.
	Server *apiserver.Server
	// IsListed reports whether Live would have an object, if it existed.
	IsListed func(object.ID) bool
	// Renders says that Live holds earlier manifests.
	Renders bool

	// The rest is what the caller said, if anything.
	Tool      *Tool
	Mode      Mode
	Manager   string
	Namespace string
	// Strict says that what a deploy leaves in place counts too.
	Strict bool
}

// Complete returns s with what each tool finds in a call's objects. If the caller named
// a tool, only that one looks. Each must copy what s points to before changing it.
func (s Settings) Complete(in *Inputs) Settings {
	// These are not in the table of tools, so that a program which compares only pairs does not link them.
	if in.Tool == nil || in.Tool == ArgoCD {
		completeArgoCD(&s, in)
	}
	if in.Tool == nil || in.Tool == Flux {
		completeFlux(&s, in)
	}
	if in.Tool == nil || in.Tool == Helm {
		s.completeHelm(in)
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
func (s Settings) Inventory() []tree.Map { return s.inventory }

// Implied returns the manifests that the deploy adds to the caller's, such as the
// Namespace that Argo CD creates. A dump need not have their objects.
func (s Settings) Implied() []tree.Map { return s.implied }

// CreatedNamespaces names the namespaces that the tool creates first, if they are absent.
func (s Settings) CreatedNamespaces() []string { return s.createdNamespaces }
