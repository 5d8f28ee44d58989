// Package admit is the server's admission: the steps that judge a request
// against the other objects of the cluster.
//
// It links no CEL and no k8s.io/api. Pod Security and admission policies need
// both, so a caller brings them as a Plugin.
package admit

import (
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Operation is what a request does, spelt as a policy's rules spell it.
type Operation string

// A patch or an apply is a Create or an Update.
const (
	Create Operation = "CREATE"
	Update Operation = "UPDATE"
	Delete Operation = "DELETE"
)

// Request is one write, as admission sees it.
type Request struct {
	Operation Operation
	// ID has no Name if the server will generate one.
	ID         object.ID
	APIVersion string
	// Resource is the kind's plural, such as "deployments".
	Resource string
	Kind     *catalog.Kind
	// Object is merged and has its defaults. It is nil for a Delete, and OldObject for a Create.
	Object, OldObject tree.Map
	// Sent is Object before its defaults, and still has the empty lists that Object leaves out.
	Sent tree.Map
	// Live is OldObject as it was read, with its status and the server's bookkeeping.
	Live tree.Map
	// SetsLastApplied says that the client adds the last-applied annotation, which Object leaves out.
	SetsLastApplied bool
	// OldIsManifest says that no server wrote OldObject.
	OldIsManifest bool
	Cluster       Cluster
	Release       release.Release
	// HasMasked reports whether reports mask any value of an object. A message that a policy
	// computes from such an object is not shown. If it is nil, only Secrets count.
	HasMasked func(tree.Map) bool
}

// Cluster holds the other objects, as one request sees them. It is safe for concurrent use.
// Its trees are read-only and keep their identity during a run, so they can key a cache.
type Cluster interface {
	// Get returns nil for an object that is not at hand.
	Get(object.ID) tree.Map
	// List returns a kind's objects in one namespace, or "" for a cluster-scoped kind, by name.
	// It is called for each request, and should return the same slice while nothing changes.
	List(group, kind, namespace string) []tree.Map
	// IsAbsent reports whether an object is proven not to exist. An ID with no Name
	// stands for every object of the kind and namespace that List leaves out.
	IsAbsent(object.ID) bool
	// IsObserved reports whether a cluster was read, and not only manifests.
	IsObserved() bool
	// Holders returns the Services that have a node port or a cluster IP.
	Holders(Allocation) []object.ID
}

// The reasons of a denial. Only a Plugin gives the first two.
const (
	PodSecurity validate.Reason = "pod-security"
	Policy      validate.Reason = "policy"
	LimitRange  validate.Reason = "limit-range"
	Quota       validate.Reason = "quota"
	NotFound                    = validate.NotFound
	Invalid                     = validate.Invalid
	Forbidden                   = validate.Forbidden
)

// Denial is one reason why admission would refuse a request.
type Denial struct {
	Reason validate.Reason
	// Path names list items by their index in the request's Object. It may be nil,
	// or lead to a field that Object lacks.
	Path    paths.Path
	Message string
	// IsInvalid says that the status is Invalid, as a policy's is by default, and not Forbidden.
	IsInvalid bool
}

// Verdict holds the denials, and a sentence for each guard that could not be judged.
type Verdict struct {
	Denials   []Denial
	Unchecked []string
	// Doubts holds the denials that hang on an object which is not at hand.
	Doubts []Denial
}

// Plugin is a part of admission. It is safe for concurrent use.
type Plugin interface {
	// Mutate returns the request's Object as the plugin leaves it: the same map, if it
	// changes nothing. The caller fills in defaults again after a change.
	Mutate(*Request) (tree.Map, Verdict)
	Validate(*Request) Verdict
}

// Factory makes Plugins. Its field is hidden, so that diff.Admission can be defined as one.
type Factory struct{ newPlugin func() Plugin }

// NewFactory wraps a Plugin's constructor.
func NewFactory(newPlugin func() Plugin) *Factory { return &Factory{newPlugin} }

// Plugin returns a Plugin for one run, whose caches end with it. It is nil for a nil or zero Factory.
func (f *Factory) Plugin() Plugin {
	if f == nil || f.newPlugin == nil {
		return nil
	}
	return f.newPlugin()
}
