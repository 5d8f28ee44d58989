package diff

import (
	"slices"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/object"
)

// Status says whether an apply would change an object.
type Status string

// The statuses.
const (
	InSync     Status = "InSync"
	OutOfSync  Status = "OutOfSync"
	Missing    Status = "Missing"    // desired, and not live
	Extraneous Status = "Extraneous" // live, and not desired
	Excluded   Status = "Excluded"   // not compared; a warning says why
	Unknown    Status = "Unknown"    // could not be compared; Err says why
)

// The statuses that [Differ.Validate] gives besides Excluded and Unknown.
const (
	Valid   Status = "Valid"
	Refused Status = "Refused" // see Result.Refusals
	Stalled Status = "Stalled" // accepted, but see Result.Stalls
)

// Key identifies an object.
type Key struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// String returns the key as in "Deployment.apps shop/web".
func (k Key) String() string { return object.ID(k).String() }

// Result is the answer for one object.
//
// Its methods compute from the objects that were compared, so those must not
// be modified until the last call.
type Result struct {
	Key    Key
	Status Status
	// Mode is the mode that was used. It is Auto if no pair was compared.
	Mode Mode
	// Deployer is the tool whose apply was predicted, or empty if nothing tells it.
	Deployer Deployer
	// HookEvents holds the events at which this deploy runs the object as a hook, such as
	// "pre-upgrade". It is empty for a hook that the deploy does not run.
	HookEvents []string
	// Changes holds what would change, in the order of the object's keys and
	// items. It is empty unless Status is OutOfSync.
	Changes  []Change
	Warnings []Warning
	// Health is the live object's verdict.
	Health health.Result
	// ResourceVersion is that of the live object that was judged.
	ResourceVersion string
	// Position is where the manifest stands or, if there is none, the live
	// object. It needs Options.Locate.
	Position Position
	// Err is set if Status is Unknown. It is an [*Error].
	Err error

	// stored is nil unless the result was read back.
	stored *answers
	// These are functions so that no printer can follow them to a Secret's values.
	compared func() *pair
	causes   func() []health.Cause
	// hook is the result of an Excluded or Extraneous hook, as the create that it is.
	hook func() *Result
	// judged is for what was not compared: a malformed manifest, a deployer's record, or a result that was read back.
	judged *judgement
	// These keep the result out of a report's totals.
	omitStatus, omitHealth bool
}

// pair returns what the result was made from, or nil if nothing was compared.
func (r *Result) pair() *pair {
	if r.compared == nil {
		return nil
	}
	return r.compared()
}

// NeedsReplace reports whether the live object cannot be updated in place: an
// immutable field changes, or the deploy [Result.Recreates] it.
func (r *Result) NeedsReplace() bool {
	return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Immutable }) || r.Recreates()
}

// Recreates reports whether the deploy deletes the live object and creates it anew, so
// that what it holds is lost. It may do so although no field changes; a claim or
// a Namespace is then OutOfSync, with no Changes.
func (r *Result) Recreates() bool {
	if r.judged != nil {
		return r.judged.recreated
	}
	p := r.pair()
	if p == nil || p.desiredSource == nil || p.liveSource == nil {
		return false
	}
	return p.plan.Recreates || (p.plan.RecreatesIfRefused && p.judge().recreated)
}

// Op is what a change does.
type Op string

// The operations.
const (
	Add     Op = "add"
	Remove  Op = "remove"
	Replace Op = "replace"
	// Reorder changes the order of a list whose items have names, such as env.
	// From and To list the names.
	Reorder Op = "reorder"
)

// Change is one thing that an apply would change.
type Change struct {
	Op   Op
	Path Path
	// From is the live value, nil for Add. To is the new one, nil for Remove.
	From, To any
	// Masked says that From and To have "***" in place of secret values.
	Masked bool
	// Immutable says that the server would refuse this change.
	Immutable bool
	// RestartsPods says that a workload replaces its pods for this change.
	RestartsPods bool
	// Manager holds the field now, if managedFields says so. Several managers
	// are separated by ", ".
	Manager string
	// Position is where the manifest sets the field, or its nearest parent. It
	// needs Options.Locate.
	Position Position
}

// Warning tells of something that the verdict does not show.
type Warning struct {
	Code    WarningCode
	Path    Path
	Message string
}

// WarningCode is the kind of a warning. Later releases may add codes.
type WarningCode string

// The codes.
const (
	WarnNoRecord         WarningCode = "no-record"         // no last-applied or ownership: removals cannot be seen
	WarnBadRecord        WarningCode = "bad-record"        // last-applied or managedFields is malformed, or of another version
	WarnNoSchema         WarningCode = "no-schema"         // the kind's defaults are unknown
	WarnUnknownField     WarningCode = "unknown-field"     // a typo, or a feature gate
	WarnPruned           WarningCode = "pruned"            // the server drops the field, by a CRD or a feature gate
	WarnInvalid          WarningCode = "invalid"           // the server would refuse the manifest
	WarnHandEdit         WarningCode = "hand-edit"         // an apply leaves a person's edit in place
	WarnSkippedChange    WarningCode = "skipped-change"    // an apply silently skips a change
	WarnRewritten        WarningCode = "rewritten"         // a change may be admission's doing, and then never ends
	WarnOrder            WarningCode = "order"             // a list's order differs, and may be the author's doing
	WarnEncrypted        WarningCode = "encrypted"         // SOPS values cannot be compared
	WarnSnapshots        WarningCode = "snapshots"         // the live object was given twice
	WarnExcluded         WarningCode = "excluded"          // why the object was not compared
	WarnHook             WarningCode = "hook"              // the deploy runs the object as a hook
	WarnRemovedAPI       WarningCode = "removed-api"       // later releases do not serve the API version
	WarnUnchecked        WarningCode = "unchecked"         // the server checks something that livediff could not
	WarnUnfinished       WarningCode = "unfinished"        // the search for refusals and stalls ended in an error
	WarnSeveralDeployers WarningCode = "several-deployers" // another deployer may be the one that counts
	WarnNotObserved      WarningCode = "not-observed"      // the view lacks an object that would be deleted
	WarnIgnoredButSent   WarningCode = "ignored-but-sent"  // Argo CD's sync changes a field that its settings ignore
	WarnUnusedRule       WarningCode = "unused-rule"       // a rule matched nothing
)
