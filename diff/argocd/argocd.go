// Package argocd turns Argo CD's settings, an unchanged argocd-cm ConfigMap and
// Application, into [diff.Options]. docs/argocd.md lists what each one does.
//
//	settings, err := argocd.Load(application)
//	differ, err := diff.New(settings.Apply(diff.Options{}))
//	result, err := differ.Compare(desired, live)
//
// jqPathExpressions are trusted configuration. Each run has a deadline and no
// access to files or the environment, but nothing limits its memory.
package argocd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/normalize"
)

// Settings holds what Argo CD was told about comparing one Application. Make
// one with [Load]. It is safe for concurrent use.
type Settings struct {
	// Unused has a line for each setting that is not used, and that either bears
	// on comparison or health or is unknown. A line names the setting and gives
	// the reason. It holds no value.
	Unused []string
	// Prunes says that the Application deletes what has no manifest without being asked.
	Prunes bool

	rules  []normalize.Rule
	filter filter
	sync   *deployer.ArgoSettings
}

// Load reads an argocd-cm ConfigMap, an Application, or both, in any order. The application
// controller's StatefulSet or Deployment may be among them, to tell Argo CD's release.
// With no objects it returns Argo CD's defaults. Other objects are listed in [Settings.Unused].
//
// It is an error to give two of a kind, only other objects, a setting of the
// wrong shape or a jq expression that does not compile.
func Load(objs ...*unstructured.Unstructured) (*Settings, error) {
	l := &loader{}
	return l.load(l.classify(objs))
}

// Find is [Load] for a dump. It reads the Applications among the live objects that track
// or list any of the manifests, and argocd-cm if that is there too. If there is no such
// Application, it returns nil. An object that none has seen keeps the deployer that it has.
//
// CompareAll reads the sync options of a dump's Applications by itself. Find adds
// ignoreDifferences and the rest of argocd-cm and, if there is just one Application,
// its destination namespace and what it prunes.
func Find(desired, live []*unstructured.Unstructured) (*Settings, error) {
	if !slices.ContainsFunc(live, func(obj *unstructured.Unstructured) bool { return obj != nil && obj.GetKind() == "Application" }) {
		return nil, nil
	}
	l, in := &loader{}, deployer.ArgoInput{Others: envelopes(live), FromDump: true}
	claims, configMap := deployer.FindArgoCD(envelopes(desired), in.Others)
	switch in.ConfigMap = configMap; len(claims) {
	case 0:
		return nil, nil
	case 1:
		in.Application = claims[0].Application
	default:
		for _, claim := range claims {
			l.readClaim(claim)
		}
	}
	return l.load(in)
}

// readClaim reads one of several Applications, whose rules must reach no object of the others.
func (l *loader) readClaim(claim deployer.ArgoClaim) {
	own := &loader{}
	own.readApplication(own.root(claim.Application))
	l.Unused = append(l.Unused, own.Unused...)
	l.fail(own.err)
	for _, rule := range own.rules {
		selector := rules.NewSelector(rule.Match)
		for _, id := range claim.Objects {
			if selector.Matches(&rules.Subject{ID: id}) {
				rule.Match = normalize.Selector{Groups: []string{id.Group}, Kinds: []string{id.Kind}, Namespaces: []string{id.Namespace}, Names: []string{id.Name}}
				rule.Optional = true
				l.rules = append(l.rules, rule)
			}
		}
	}
}

func (l *loader) load(in deployer.ArgoInput) (_ *Settings, err error) {
	// The Application comes first: its cluster decides which exclusions apply.
	l.readApplication(l.root(in.Application))
	own := len(l.rules)
	l.readConfigMap(l.root(in.ConfigMap))
	if l.err != nil {
		return nil, l.err
	}
	// A preset is for what a controller puts back, and a mask hides no difference.
	in.Ignores = slices.DeleteFunc(slices.Clone(l.rules), func(rule normalize.Rule) bool { return rule.Preset != "" || rule.Mask != nil })
	if l.sync, err = deployer.ReadArgoCD(in); err != nil {
		return nil, err
	}
	l.addDefaultTypes()
	// argocd-cm's rules serve every Application, so they need not match in this one.
	for i := own; i < len(l.rules); i++ {
		l.rules[i].Optional = true
	}
	return &l.Settings, nil
}

// Apply returns base with the settings added. It does not modify base. Call it
// once base is complete, since the functions that it adds consult base.
//
// A Mode, FieldManager or Namespace in base wins, and so does each field that
// base.Policy sets. An object is compared only if both base and Argo CD let it
// be. If base has Owns and an Application was loaded, both must claim an object.
func (s *Settings) Apply(base diff.Options) diff.Options {
	opts := base
	opts.Rules = slices.Concat(base.Rules, s.rules)
	opts.Namespace = cmp.Or(base.Namespace, s.sync.Namespace())
	opts.DeployerSettings = (*diff.DeployerSettings)((*deployer.Settings)(base.DeployerSettings).WithArgoCD(s.sync))
	opts.Policy = func(desired, live *unstructured.Unstructured) diff.Policy {
		return s.policy(base, desired, live)
	}
	// An older render has no tracking marks, and all of it is the Application's.
	if s.sync.HasApplication() && base.Mode != diff.Manifests {
		opts.Owns = func(live *unstructured.Unstructured) bool {
			return s.sync.Tracks(envelope(live)) && (base.Owns == nil || base.Owns(live))
		}
	}
	return opts
}

// loader gathers Settings, and keeps the first fault.
type loader struct {
	Settings
	// cluster is the destination's URL, or "" if that is not known.
	cluster      string
	rolloutTyped bool
	err          error
}

func (l *loader) fail(err error) { l.err = cmp.Or(l.err, err) }

func (l *loader) classify(objs []*unstructured.Unstructured) (in deployer.ArgoInput) {
	for _, obj := range envelopes(objs) {
		root := l.root(obj)
		switch root.get("metadata").get("name").text(); {
		case obj.Root == nil:
		case deployer.IsArgoConfigMap(obj.ID):
			l.keepOne(&in.ConfigMap, obj)
		case deployer.IsArgoApplication(obj.ID):
			l.keepOne(&in.Application, obj)
		case deployer.IsArgoController(obj):
			in.Others = append(in.Others, obj)
		default:
			root.unused("only argocd-cm, an Application and the application controller are read")
		}
	}
	if len(l.Unused) > 0 && in.ConfigMap == nil && in.Application == nil {
		l.fail(errors.New("found neither a ConfigMap named argocd-cm nor an argoproj.io Application"))
	}
	return in
}

func (l *loader) keepOne(kept **object.Object, found *object.Object) {
	if *kept != nil {
		l.fail(fmt.Errorf("found both %s and %s: give one argocd-cm and one Application at a time", l.root(*kept), l.root(found)))
	}
	*kept = found
}

// root returns an absent setting for nil.
func (l *loader) root(obj *object.Object) setting {
	switch {
	case obj == nil:
		return setting{loader: l}
	case deployer.IsArgoConfigMap(obj.ID):
		return l.setting(obj.Name, "", obj.Root)
	}
	return l.setting(strings.TrimSpace(obj.Kind+" "+obj.Name), "", obj.Root)
}
