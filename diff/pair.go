package diff

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apply"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// pair is two checked objects with their kind and rules. Either may be absent.
// Only newPair writes to it. Its trees lack status and bookkeeping.
type pair struct {
	*rules.Subject
	deployment
	differ                    *Differ
	desiredSource, liveSource *unstructured.Unstructured

	kind    *catalog.Kind
	config  compare.Config
	conceal concealer

	desired    tree.Map      // as written
	checked    canon.Checked // of desired
	liveAsRead tree.Map
	live       apply.Target
}

// newPair finds the schema and the rules, and checks both objects.
func (d *Differ) newPair(t *task, subject *rules.Subject, dep deployment, warn *warnings) (_ *pair, err error) {
	p := &pair{Subject: subject, deployment: dep, differ: d, conceal: t.conceal, desiredSource: t.desired.source, liveSource: t.live.source}
	p.live.Object, p.live.Managers = p.Live, dep.managers
	// A manifest goes through its own version's defaults, but live is the object to patch.
	version, liveVersion := p.Desired.APIVersion, p.Live.APIVersion
	if p.desiredSource == nil {
		version = liveVersion
	} else if p.liveSource == nil {
		liveVersion = version
	}
	p.kind = p.findKind(version, warn)
	p.warnOfRemoval(warn)
	if p.config, err = p.newConfig(warn); err != nil {
		return nil, err
	}
	if version != liveVersion {
		if err := p.checkVersions(); err != nil {
			return nil, err
		}
	}
	if err := p.readLive(liveVersion); err != nil {
		return nil, err
	}
	return p, p.readDesired(liveVersion, warn)
}

func (p *pair) findKind(apiVersion string, warn *warnings) *catalog.Kind {
	if kind := p.differ.schemas.Kind(apiVersion, p.Kind); kind != nil {
		return kind
	}
	fieldSets := make([]tree.Map, 0, len(p.live.Managers))
	for _, entry := range p.live.Managers {
		if _, err := canon.Check(tree.Map(entry.Fields), catalog.Unknown); err == nil {
			fieldSets = append(fieldSets, entry.Fields)
		} else {
			warn.add(WarnBadRecord, paths.Of("metadata", "managedFields"), "an entry of managedFields is malformed; its list keys are not used")
		}
	}
	if p.desiredSource != nil && p.liveSource != nil {
		warn.add(WarnNoSchema, nil, "no CRD for "+apiVersion+" "+p.Kind+" is at hand, so its defaults are unknown and may show as changes")
	}
	return &catalog.Kind{Root: catalog.Infer(fieldSets), Inferred: true}
}

func (p *pair) newConfig(warn *warnings) (config compare.Config, err error) {
	config = compare.Config{
		Type: p.kind.Root, Managers: p.live.Managers, NullIsAbsent: p.kind.Inferred, ShowSecrets: p.differ.options.ShowSecrets,
		BeforeIsStored: p.Live.FromCluster(), Encrypted: p.Desired.IsEncrypted() || p.Live.IsEncrypted(),
	}
	if config.Rules, err = p.differ.rules.For(p.Subject); err != nil {
		return config, &inputError{p.desiredSource, desiredRole, err}
	}
	if err := config.Rules.IgnoreByPolicy(p.policy.Ignore); err != nil {
		return config, fmt.Errorf("policy: %w", err)
	}
	if config.Encrypted {
		warn.add(WarnEncrypted, nil, "the manifest is encrypted with SOPS: its keys are compared, but the encrypted values are unknown")
	}
	return config, nil
}

func (p *pair) readLive(apiVersion string) error {
	if p.liveSource == nil {
		return nil
	}
	// An older manifest may be of another version, with other fields and defaults.
	root := p.kind.Root
	if p.Manifests {
		if own := p.differ.schemas.Kind(apiVersion, p.Kind); own != nil {
			root = own.Root
		}
	}
	content := p.Live.Content(apiVersion, p.Namespace)
	if canon.IsFormed(content, root) {
		p.liveAsRead, p.live.Canonical = content, content
		return nil
	}
	checked, err := canon.Check(content, root)
	if err != nil {
		return &inputError{p.liveSource, liveRole, err}
	}
	if !p.Manifests || p.Live.FromCluster() {
		p.live.Accepted = checked.Undeclared
	}
	former := canon.Former{Accepted: p.live.Accepted}
	p.liveAsRead = checked.Map()
	p.live.Canonical, _ = former.Object(p.liveAsRead, nil, root)
	return former.Err()
}

func (p *pair) readDesired(liveVersion string, warn *warnings) error {
	if p.desiredSource == nil {
		return nil
	}
	if p.Manifests {
		liveVersion = p.Desired.APIVersion // a new version is a change to show
	}
	checked, err := canon.Check(p.Desired.Content(liveVersion, p.Namespace), p.kind.Root)
	if err != nil {
		return &inputError{p.desiredSource, desiredRole, err}
	}
	p.desired, p.checked = checked.Map(), checked
	warn.addFindings(checked.Invalid, p.desired, &p.config)
	return nil
}

// formDesired returns the manifest alone in canonical form.
func (p *pair) formDesired() (tree.Map, []canon.Finding, error) {
	former := canon.Former{Accepted: p.live.Accepted}
	formed, findings := former.Object(p.desired, nil, p.kind.Root)
	return formed, findings, former.Err()
}

// configFor adds the paths that the rules' functions find in two sides.
func (p *pair) configFor(before, after tree.Map) (config compare.Config, err error) {
	config = p.config
	if tree.SameMap(before, after) {
		return config, nil
	}
	if err = config.CallFuncs(before, paths.Before); err == nil {
		err = config.CallFuncs(after, paths.After)
	}
	return config, err
}

// liveStatus is nil if the live side is only an earlier manifest.
func (p *pair) liveStatus() tree.Map {
	if p.Manifests && !p.Live.FromCluster() {
		return nil
	}
	return tree.GetMap(p.Live.Root, "status")
}
