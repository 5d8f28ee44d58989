package diff

import (
	"fmt"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/cluster"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// pair is a manifest and a live object, of which either may be absent, with what a deploy
// makes of them. Its trees lack status and bookkeeping. It never changes once it has been
// compared, so a Result can keep it to explain, patch or judge on request.
type pair struct {
	rules.Subject
	call                      *call
	desiredSource, liveSource *unstructured.Unstructured
	// index is the manifest's place in the input.
	index   int
	member  *cluster.Object
	conceal concealer
	policy  *Policy
	plan    deployer.Plan
	// sendsIgnored says that the deploy sends the fields that rules ignore, too.
	sendsIgnored bool

	kind     *catalog.Kind
	config   compare.Config
	manifest apiserver.Manifest
	desired  tree.Map // the manifest's content, as written
	live     apiserver.Live
	// givenLive is the live object as it was given, if it has been converted to the manifest's version.
	givenLive tree.Map

	// predicted is what the deploy would leave, in canonical form, or nil without a manifest.
	predicted tree.Map
	// stored is predicted without what Strict adds.
	stored tree.Map
	// original is the manifest that the deploy's merge starts from, or nil.
	original tree.Map
	// memo lets validation reuse the merge of the prediction.
	memo apiserver.Memo
	// rewrites is nil unless a mutating webhook has rewritten what the manifest sets.
	rewrites *rewrites
	// skipped holds the changes that the deploy would silently leave out.
	skipped []Warning
	// unknown holds the values that could not be compared, or that a change would write.
	unknown compare.Unknowns
	// foundRules, unless nil, is the root of config's rules with what their functions found.
	foundRules rules.State
	// judged is set once the refusals have been asked for.
	judged atomic.Pointer[judgement]
}

func (c *call) newPair(t *task) *pair {
	p := &pair{call: c, desiredSource: t.desired.source, liveSource: t.live.source, index: t.desired.index, member: t.member, policy: &noPolicy}
	p.Subject = rules.Subject{ID: t.id, Desired: t.desired.Object, Live: t.live.Object, Manifests: c.differ.options.Mode == Manifests && !c.validates}
	p.conceal = concealer{c.masks.For(&p.Subject)}
	return p
}

func (p *pair) options() *Options { return &p.call.differ.options }

// noPolicy is shared, and never written to.
var noPolicy Policy

func (p *pair) askPolicy() {
	if ask := p.options().Policy; ask != nil {
		policy := ask(p.desiredSource, p.liveSource)
		p.policy, p.Manifests = &policy, p.Manifests || policy.Mode == Manifests
	}
}

// compare reads both objects, predicts the deploy, and writes the verdict to result.
func (p *pair) compare(result *Result) error {
	warn := (*warnings)(&result.Warnings)
	if err := p.read(warn); err != nil {
		return err
	}
	if err := p.predict(warn); err != nil {
		return err
	}
	result.Mode = p.mode()
	result.Status, result.Changes = p.verdict(warn)
	if result.Status == InSync {
		if result.Err = p.whyUndecided(result.Warnings); result.Err != nil {
			result.Status = Unknown
		}
	}
	result.compared = func() *pair { return p }
	p.joinDeploy()
	return nil
}

// read finds the schema and the rules, and checks both objects.
func (p *pair) read(warn *warnings) (err error) {
	p.convertLive()
	// A manifest goes through its own version's defaults, but live is the object to patch.
	version, liveVersion := p.Desired.APIVersion, p.Live.APIVersion
	if p.desiredSource == nil {
		version = liveVersion
	} else if p.liveSource == nil {
		liveVersion = version
	}
	p.kind = p.findKind(version, warn)
	if unknown := p.plan.Resolve(&p.Desired, &p.Live, p.kind); unknown.Count > 0 {
		return p.unknownError(unknown, "the object cannot be compared")
	}
	if removal := p.call.server.Removal(&p.Desired, &p.Live); removal != "" && p.desiredSource != nil {
		warn.add(WarnRemovedAPI, paths.Of("apiVersion"), removal)
	}
	if p.config, err = p.newConfig(warn); err != nil {
		return err
	}
	if version != liveVersion && !p.Manifests && !p.call.server.Relabels(p.Desired, p.Live, p.kind) {
		return fmt.Errorf("the manifest is %s and the live object is %s, and %w: fetch the live object as %[1]s", version, liveVersion, ErrVersionsDiffer)
	}
	if err := p.readLive(liveVersion); err != nil {
		return &inputError{p.liveSource, liveRole, err}
	}
	if p.desiredSource == nil {
		return nil
	}
	if p.Manifests {
		liveVersion = version // a new version is a change to show
	}
	if p.manifest, err = apiserver.ReadManifest(&p.Desired, p.kind, liveVersion, p.Namespace); err != nil {
		return &inputError{p.desiredSource, desiredRole, err}
	}
	p.desired = p.manifest.Checked.Map()
	warn.addFindings(p.manifest.Checked.Invalid, p.desired, &p.config)
	return nil
}

func (p *pair) findKind(apiVersion string, warn *warnings) *catalog.Kind {
	if kind := p.call.server.Schemas.Kind(apiVersion, p.Kind); kind != nil {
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
		Type: p.kind.Root, Managers: p.live.Managers, NullIsAbsent: p.kind.Inferred, ShowSecrets: p.options().ShowSecrets,
		BeforeIsStored: p.Live.FromCluster(), Encrypted: p.readEncrypted(),
	}
	if config.Rules, err = p.call.differ.rules.For(&p.Subject); err != nil {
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

// readEncrypted reports whether either side has values that SOPS encrypted.
func (p *pair) readEncrypted() bool {
	var inDesired, inLive bool
	p.Desired, inDesired = p.Desired.WithEncryptedData(p.Live)
	p.Live, inLive = p.Live.WithEncryptedData(p.Desired)
	return inDesired || inLive || p.Desired.IsEncrypted() || p.Live.IsEncrypted()
}

func (p *pair) readLive(apiVersion string) error {
	if p.live.Object, p.live.IsEarlier = p.Live, p.Manifests; p.liveSource == nil {
		return nil
	}
	// An older manifest may be of another version, with other fields and defaults.
	root := p.kind.Root
	if p.Manifests {
		if own := p.call.server.Schemas.Kind(apiVersion, p.Kind); own != nil {
			root = own.Root
		}
	}
	return p.live.Read(root, apiVersion, p.Namespace)
}

// formDesired returns the manifest alone in canonical form.
func (p *pair) formDesired() (tree.Map, []canon.Finding, error) {
	canonicalizer := canon.Canonicalizer{Accepted: p.live.Accepted}
	formed, findings := canonicalizer.Object(p.desired, nil, p.kind.Root)
	return formed, findings, canonicalizer.Err()
}

// fullConfig is how the live object is compared with the prediction.
func (p *pair) fullConfig() *compare.Config {
	config := p.config
	if config.Record = (*record)(p); p.foundRules != nil {
		config.Rules.Root = p.foundRules
	}
	return &config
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
