package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// isUndecided reports whether an error tells of sound input that has no verdict.
func isUndecided(err error) bool {
	return errors.Is(err, ErrVersionsDiffer) || errors.Is(err, ErrUnknownValue) || errors.Is(err, ErrNoRecord)
}

// whyUndecided returns why a pair with no change is not known to be in sync, or nil.
func (p *pair) whyUndecided(warnings []Warning) error {
	switch {
	case p.unknown.Count > 0:
		return p.unknownError(p.unknown, "it cannot be compared: give the real value, or ignore the path")
	case !slices.ContainsFunc(warnings, func(w Warning) bool { return w.Code == WarnNoRecord }):
	case len(p.live.Managers) == 0 && !p.isUntracked():
		return p.requireExplained("")
	case p.plan.Assumed && cmp.Or(p.policy.Mode, p.options().Mode) != ClientSide && !p.Desired.IsBareName():
		if applier := soleApplier(p.live.Managers); applier != "" {
			return p.requireExplained(applier)
		}
	}
	return nil
}

// soleApplier returns the manager that has applied an object to which nobody else but
// Kubernetes has written, or "". It may be the caller's deployer, or an operator.
func soleApplier(managers []ownership.Entry) (applier string) {
	for _, entry := range managers {
		switch {
		case entry.Subresource != "" || object.IsControlPlane(entry.Manager):
		case !entry.IsApply || applier != "":
			return ""
		default:
			applier = entry.Manager
		}
	}
	return applier
}

// isUntracked reports whether the server itself has no managedFields for the object. It never
// starts them for one that was created as a bare name, such as most ServiceAccounts. Only other
// objects can show that nothing stripped them; alone, that is not assumed where data is at stake.
func (p *pair) isUntracked() bool {
	switch {
	case !p.Live.FromCluster() || !p.Desired.IsBareName():
		return false
	case p.call.set != nil:
		return p.call.set.hasManagedFields()
	}
	return p.Live.Root["data"] == nil
}

// requireExplained is for an object with no record of its last apply. That apply may have set
// any field that the manifest now lacks, unless a default or the cluster accounts for it.
// Unless applier is empty, only the fields that it holds are in doubt.
func (p *pair) requireExplained(applier string) error {
	request := p.request(apiserver.Predict)
	request.Verb, request.Body = apiserver.Put, tree.GetMap(merge.WithoutNulls(p.plan.Body(request)))
	alone := p.call.server.Write(request)
	if alone.Err != nil {
		return alone.Err
	}
	config, err := p.configFor(p.live.Canonical, alone.Object)
	if err != nil {
		return err
	}
	config.PathsOnly = true
	unexplained := slices.DeleteFunc(config.Compare(p.live.Canonical, alone.Object).Changes, func(d compare.Difference) bool {
		return d.Op == compare.Add || d.Op == compare.Reorder || (applier != "" && !slices.Contains(Change{Manager: d.Manager}.Managers(), applier)) ||
			p.Live.IsSetByControlPlane(d.Path, d.Path.Get(p.live.Canonical, paths.Before))
	})
	if len(unexplained) == 0 {
		return nil
	}
	advice := "read the object with its managedFields (kubectl get --show-managed-fields)"
	switch {
	case applier != "":
		advice = fmt.Sprintf("name the deployer, or the field manager if you apply as %q", applier)
	case !p.Live.FromCluster():
		advice = "if it is an earlier manifest, compare in the mode Manifests"
	case p.plan.Tool == deployer.Helm:
		advice += ", or add Helm's record of the release"
	}
	path := p.conceal.path(pathOf(unexplained[0].Path))
	return &Error{Key: Key(p.ID), Path: path, Position: p.position(nil), Err: errorOf(ErrNoRecord,
		"the live object has %s%s that the manifest does not set, and no record says whether the apply would remove it: %s", path, andMore(len(unexplained)), advice)}
}

func andMore(count int) string {
	if count == 1 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", count-1)
}

// requireKnown fails if content, which is meant for a server, has an unknown value, or
// if the comparison met one. content may be nil.
func (p *pair) requireKnown(content tree.Map) error {
	found := p.unknown
	if found.Count == 0 {
		found = p.config.UnknownIn(content)
	}
	if found.Count == 0 {
		return nil
	}
	return p.unknownError(found, "it cannot be sent to a server")
}

func (p *pair) unknownError(found compare.Unknowns, consequence string) error {
	path, what := p.conceal.path(pathOf(found.Path)), "what is deployed"
	if len(found.Path) > 0 {
		what = path.String() + andMore(found.Count) + ": the value"
	}
	return &Error{Key: Key(p.ID), Path: path, Position: p.position(found.Path), Err: errorOf(
		ErrUnknownValue, "%s is unknown, as %s, so %s", what, p.conceal.secrets.Text(found.Why), consequence)}
}
