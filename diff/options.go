package diff

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/apiserver/custom"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

// Options configure a Differ. The zero value is ready to use. Functions in it
// may be called concurrently, and must not modify the objects they are given.
type Options struct {
	Mode Mode
	// Deployer is the tool that applies. If it is empty, it is detected for each object.
	Deployer Deployer
	// FieldManager is who applies. Without a Deployer, a name that is no known
	// deployer's stands for a client that adds nothing and forces conflicts.
	FieldManager string
	// ForceConflicts says that Helm or kubectl is run with --force-conflicts.
	ForceConflicts bool
	// TakeOwnership, ForceReplace, NoHooks and CreateNamespace say that Helm is run with the flags of these names.
	TakeOwnership, ForceReplace, NoHooks, CreateNamespace bool
	// ChartSource tells CompareAll where a manifest stands in its Helm chart, or returns nil.
	// Without it, the crds folder is guessed, and a List cannot be a hook.
	ChartSource func(obj *unstructured.Unstructured) *ChartSource
	// DeployerSettings is set by packages diff/helm and diff/argocd.
	DeployerSettings *DeployerSettings
	// Namespace is given to namespaced objects that name none. If it is empty,
	// such an object pairs with the one live object of its kind and name.
	Namespace string
	// Schemas describes the kinds. Nil means the built-in ones.
	Schemas *schema.Set
	// Scheme, such as a *runtime.Scheme, tells CompareTyped the kind of a custom
	// type that has no TypeMeta set.
	Scheme runtime.ObjectTyper
	// KubeVersion is the cluster's release, such as "1.34". An API version that it
	// does not serve is a refusal; without it, so is one that 1.34 has lost, unless a
	// live object is in that version.
	KubeVersion string
	// FeatureGates holds the API server's --feature-gates. The others have KubeVersion's defaults.
	FeatureGates map[string]bool
	// AllowUnchecked lets Validate call a custom resource Valid with no CRD at hand.
	AllowUnchecked bool
	// CEL evaluates the rules of CRDs for Result.Refusals. If it is nil they go unchecked.
	CEL *CEL
	// Admission judges requests by the Pod Security labels and admission policies among
	// the objects of CompareAll and Validate. If it is nil they go unchecked.
	Admission *Admission
	// Rules apply on top of normalize.Recommended.
	Rules []normalize.Rule
	// NoRecommended turns normalize.Recommended off.
	NoRecommended bool
	// Strict also counts what an apply would leave in place: hand edits, and
	// changes that it silently skips. Without it those are warnings. In
	// CompareAll, it also gives an object the worst verdict among its causes.
	Strict bool
	// Include, if not empty, selects the only objects that are compared.
	Include []normalize.Selector
	// Exclude selects objects that are not compared. It wins over Include.
	Exclude []normalize.Selector
	// Owns tells CompareAll which live objects belong to the application. One
	// that does, has no manifest and has no controller is Extraneous. If Owns is
	// nil none does, except in Manifests mode, where all do.
	Owns func(live *unstructured.Unstructured) bool
	// Inventory names the objects that the last deploy made. In CompareAll, one that
	// has no manifest is Extraneous, whatever Owns says and even if the view lacks it.
	Inventory []*unstructured.Unstructured
	// Policy gives the exceptions for one pair. Either object may be nil.
	Policy func(desired, live *unstructured.Unstructured) Policy
	// Health holds checks that come before the built-in ones.
	Health []health.Func
	// ShowSecrets turns masking off.
	ShowSecrets bool
	// Locate tells where the value at a JSON pointer ("" for the object) was read
	// from, so that results and errors can name a file and line. It returns the
	// zero Position for an object that it does not know.
	Locate func(obj *unstructured.Unstructured, pointer string) Position
}

// Policy holds the exceptions for one object. The zero value makes none.
type Policy struct {
	// Mode, unless Auto, overrides Options.Mode, except where that is Manifests.
	Mode Mode
	// Deployer, unless empty, overrides Options.Deployer.
	Deployer Deployer
	// FieldManager, unless empty, overrides Options.FieldManager.
	FieldManager string
	// Exclude, unless empty, is the reason why the object is not compared.
	Exclude string
	// Ignore lists more paths where no difference counts, as in a rule.
	Ignore []string
	// OmitStatus and OmitHealth keep the result out of a Report's totals.
	OmitStatus, OmitHealth bool
}

// Position is a place in a file. Line and Column start at 1; 0 is unknown.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String returns file:line, or as much of that as is known.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// CEL evaluates the CEL rules of CRDs. Package diff/cel makes one.
type CEL custom.CEL
