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
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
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

// Load reads an argocd-cm ConfigMap, an Application, or both, in any order.
// With no objects it returns Argo CD's defaults. Other objects beside those two
// are listed in [Settings.Unused].
//
// It is an error to give two of a kind, only other objects, a setting of the
// wrong shape or a jq expression that does not compile.
func Load(objs ...*unstructured.Unstructured) (*Settings, error) {
	return load(false, objs)
}

// Find is [Load] for a dump. It reads the one Application among the live objects that
// tracks or lists any of the manifests, and argocd-cm if that is there too. If there is
// none, or several, it returns nil. An object that the Application has never seen keeps
// the deployer that it has.
//
// CompareAll reads the sync options of a dump's Applications by itself. Find adds
// ignoreDifferences, the destination namespace, and the rest of argocd-cm.
func Find(desired, live []*unstructured.Unstructured) (*Settings, error) {
	envelopes := func(objs []*unstructured.Unstructured) []*object.Object {
		read := make([]*object.Object, len(objs))
		for i, obj := range objs {
			read[i] = envelope(obj)
		}
		return read
	}
	if !slices.ContainsFunc(live, func(obj *unstructured.Unstructured) bool { return obj != nil && obj.GetKind() == "Application" }) {
		return nil, nil
	}
	application, configMap := deployer.FindArgoCD(envelopes(desired), envelopes(live))
	if application == nil {
		return nil, nil
	}
	objs := []*unstructured.Unstructured{{Object: application.Root}}
	if configMap != nil {
		objs = append(objs, &unstructured.Unstructured{Object: configMap.Root})
	}
	return load(true, objs)
}

func load(fromDump bool, objs []*unstructured.Unstructured) (_ *Settings, err error) {
	l := &loader{}
	configMap, application := l.classify(objs)
	// The Application comes first: its cluster decides which exclusions apply.
	l.readApplication(application)
	own := len(l.rules)
	l.readConfigMap(configMap)
	if l.err != nil {
		return nil, l.err
	}
	// A preset is for what a controller puts back, and a mask hides no difference.
	ignores := slices.DeleteFunc(slices.Clone(l.rules), func(rule normalize.Rule) bool { return rule.Preset != "" || rule.Mask != nil })
	l.sync, err = deployer.ReadArgoCD(deployer.ArgoInput{
		ConfigMap: tree.GetMap(configMap.value), Application: tree.GetMap(application.value), Ignores: ignores, FromDump: fromDump,
	})
	if err != nil {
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

func (l *loader) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

// classify finds the two objects. One that was not given is an absent setting.
func (l *loader) classify(objs []*unstructured.Unstructured) (configMap, application setting) {
	configMap, application = setting{loader: l}, setting{loader: l}
	for i, obj := range objs {
		if obj == nil {
			continue
		}
		root := l.setting(fmt.Sprintf("object %d", i+1), "", obj.Object)
		kind, name := root.get("kind").text(), root.get("metadata").get("name").text()
		root.source = strings.TrimSpace(kind + " " + name)
		group, _ := object.SplitAPIVersion(root.get("apiVersion").text())
		switch id := (object.ID{Group: group, Kind: kind, Name: name}); {
		case deployer.IsArgoConfigMap(id):
			root.source = name
			l.keepOne(&configMap, root)
		case deployer.IsArgoApplication(id):
			l.keepOne(&application, root)
		default:
			root.unused("only argocd-cm and an Application are read")
		}
	}
	if len(l.Unused) > 0 && configMap.absent() && application.absent() {
		l.fail(errors.New("found neither a ConfigMap named argocd-cm nor an argoproj.io Application"))
	}
	return configMap, application
}

func (l *loader) keepOne(kept *setting, found setting) {
	if !kept.absent() {
		l.fail(fmt.Errorf("found both %s and %s: give one argocd-cm and one Application at a time", kept.source, found.source))
	}
	*kept = found
}
