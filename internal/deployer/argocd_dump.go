package deployer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// argoDump is what one call's objects say of a sync.
type argoDump struct {
	// byInstance and byResource find the dump's Applications by an object's mark, and by their status.
	byInstance map[string]*argoApplication
	byResource map[object.ID][]listedResource // the ID has no namespace
	// pruneWaves holds the waves of the tracked objects that have no manifest, in order.
	pruneWaves []int
	// lastStep, unless nil, is the last phase and wave that the Application's sync is sure to have.
	// Its Kind is 1 if a hook is waited for there.
	lastStep *Turn
	// needsNamespace, unless nil, tells the kinds whose manifests must name their namespace.
	needsNamespace func(group, kind string) (namespaced, known bool)
}

// listedResource is an entry of an Application's status.resources.
type listedResource struct {
	namespace   string
	application *argoApplication
}

// IsArgoApplication reports whether an object is an Application.
func IsArgoApplication(id object.ID) bool {
	return id.Group == "argoproj.io" && id.Kind == "Application"
}

// IsArgoConfigMap reports whether an object is argocd-cm, to whose name a chart may add a prefix.
func IsArgoConfigMap(id object.ID) bool {
	return id.Group == "" && id.Kind == "ConfigMap" && strings.HasSuffix(id.Name, "argocd-cm")
}

// ArgoClaim is an Application that has some of the manifests, and their live objects.
type ArgoClaim struct {
	Application *object.Object
	Objects     []object.ID
}

// FindArgoCD returns the Applications among the live objects that have any of the
// manifests, and their argocd-cm, which may be nil.
func FindArgoCD(desired, live []*object.Object) (claims []ArgoClaim, configMap *object.Object) {
	var s ArgoSettings
	claims, _ = s.find(desired, live)
	return claims, soleConfigMap(live)
}

// find reads the dump: its Applications, its argocd-cm unless one has been read, and an example
// of the marks. It also returns the live objects that have no manifest.
func (s *ArgoSettings) find(desired, live []*object.Object) (claims []ArgoClaim, undeclared []*object.Object) {
	sources := s.indexApplications(live, s.readInstallation(soleConfigMap(live), live))
	manifests, claimed := make(map[object.ID]bool, len(desired)), map[*argoApplication][]object.ID{}
	for _, manifest := range desired {
		if manifests[manifest.ID] = true; len(sources) > 0 {
			claimed[s.listerOf(manifest.ID)] = nil
		}
	}
	// One pass does it all, since reaching an object's marks costs more than reading them.
	s.tracking.example = nil
	for _, obj := range live {
		// The two have not been paired yet, so a manifest may lack its namespace.
		if !manifests[obj.ID] && !manifests[withoutNamespace(obj.ID)] {
			undeclared = append(undeclared, obj)
			continue
		}
		if s.tracking.considerExample(obj); len(sources) == 0 {
			continue
		}
		if app := s.claimantOf(obj.ID, obj); app != nil {
			claimed[app] = append(claimed[app], obj.ID)
		}
	}
	delete(claimed, nil)
	for app, objects := range claimed {
		if claims = append(claims, ArgoClaim{sources[app], objects}); len(claimed) == 1 {
			s.application = app
		}
	}
	slices.SortFunc(claims, func(a, b ArgoClaim) int { return a.Application.Compare(b.Application.ID) })
	return claims, undeclared
}

// indexApplications returns the dump's Applications with their objects, unless the caller has given one.
// malformed is the fault of argocd-cm.
func (s *ArgoSettings) indexApplications(live []*object.Object, malformed error) map[*argoApplication]*object.Object {
	if s.isGiven && s.application.isRead {
		return nil
	}
	s.byInstance, s.byResource = map[string]*argoApplication{}, map[object.ID][]listedResource{}
	sources := map[*argoApplication]*object.Object{}
	for _, obj := range live {
		if IsArgoApplication(obj.ID) {
			app := s.index(obj)
			app.malformed, sources[app] = cmp.Or(app.malformed, malformed), obj
		}
	}
	return sources
}

// soleConfigMap returns nil if the cluster has several installations.
func soleConfigMap(live []*object.Object) (found *object.Object) {
	for _, obj := range live {
		if IsArgoConfigMap(obj.ID) {
			if found != nil && found.ID != obj.ID {
				return nil
			}
			found = obj
		}
	}
	return found
}

func (s *ArgoSettings) index(obj *object.Object) *argoApplication {
	app := readArgoApplication(obj, s.tracking.home)
	if s.HasApplication() && slices.Equal(app.instances, s.application.instances) {
		app = s.application // which has its ignoreDifferences
	} else if s.application != nil && !s.HasApplication() {
		app.ignores, app.hasUnreadIgnores = s.application.ignores, app.hasUnreadIgnores && s.isGiven
	}
	for _, instance := range app.instances {
		s.byInstance[instance] = app
	}
	for _, entry := range tree.GetList(obj.Root, "status", "resources") {
		id := object.ID{Group: tree.GetString(entry, "group"), Kind: tree.GetString(entry, "kind"), Name: tree.GetString(entry, "name")}
		s.byResource[id] = append(s.byResource[id], listedResource{tree.GetString(entry, "namespace"), app})
	}
	return app
}

// claimantOf returns the Application of the dump that tracks an object, or else the only one that lists it, or nil.
func (s *ArgoSettings) claimantOf(id object.ID, live *object.Object) *argoApplication {
	if app := s.byInstance[trackedInstance(live)]; app != nil && s.tracking.method != trackByLabel {
		return app
	}
	// Charts set the default label too, to the name of their release.
	key := s.tracking.labelKeyOn(live)
	if app := s.byInstance[label(live, key)]; app != nil && (s.tracking.method == trackByLabel ||
		(trackedInstance(live) == "" && (key != argoDefaultLabel || isSyncedByArgoCD(live)))) {
		return app
	}
	return s.listerOf(id)
}

// listerOf returns the only Application whose status lists an object, or nil.
func (d *argoDump) listerOf(id object.ID) (claimant *argoApplication) {
	for _, listed := range d.byResource[withoutNamespace(id)] {
		if id.Namespace != "" && listed.namespace != "" && id.Namespace != listed.namespace {
			continue
		}
		if claimant != nil && claimant != listed.application {
			return nil
		}
		claimant = listed.application
	}
	return claimant
}

// completeArgoCD finds the Applications, argocd-cm and the marks in the dump.
func completeArgoCD(settings *Settings, in *Inputs) {
	bearsOnSync := func(obj *object.Object) bool { return IsArgoApplication(obj.ID) || isMarkedByArgoCD(obj) }
	if in.Renders || (settings.argoCD == nil && !slices.ContainsFunc(in.Live, bearsOnSync)) {
		return
	}
	s := *cmp.Or(settings.argoCD, &noArgoSettings)
	_, undeclared := s.find(in.Desired, in.Live)
	s.pruneWaves = s.wavesToPrune(undeclared)
	settings.argoCD = &s
	if s.application == nil {
		return
	}
	if s.HasApplication() {
		s.lastStep = new(s.findLastStep(in.Desired))
	}
	if s.isGiven && s.application.hasDestination && cmp.Or(in.Namespace, s.application.namespace) == "" {
		s.needsNamespace = in.Server.Schemas.Scope
	}
	isDestination := func(obj *object.Object) bool {
		return obj.ID == object.ID{Kind: "Namespace", Name: s.application.namespace}
	}
	if s.application.namespaceManifest != nil && !slices.ContainsFunc(in.Desired, isDestination) &&
		(s.application.managesNamespace || !slices.ContainsFunc(in.Live, isDestination)) {
		settings.implied = append(slices.Clip(settings.implied), s.application.namespaceManifest)
	}
}

// lacksNamespace reports whether a sync has no namespace to put an object in.
func (d *argoDump) lacksNamespace(manifest *object.Object) bool {
	if d.needsNamespace == nil || manifest.Namespace != "" {
		return false
	}
	namespaced, _ := d.needsNamespace(manifest.Group, manifest.Kind)
	return namespaced
}

func (s *ArgoSettings) wavesToPrune(undeclared []*object.Object) (waves []int) {
	app := s.application
	if !s.HasApplication() {
		app = &argoApplication{instances: []string{trackedInstance(cmp.Or(s.tracking.example, &object.Object{}))}}
	}
	for _, obj := range undeclared {
		if s.tracking.tracks(app, obj) && argoHookOf(obj).why == "" {
			waves = append(waves, argoWaveOf(obj))
		}
	}
	slices.Sort(waves)
	return slices.Compact(waves)
}

func (s *ArgoSettings) findLastStep(manifests []*object.Object) Turn {
	steps, options := []Turn{Start}, s.application.options
	for _, wave := range s.pruneWaves {
		if steps = append(steps, Turn{Wave: wave}); options.Has(optionPruneLast) {
			steps = append(steps, Turn{Phase: Prune})
		}
	}
	for _, manifest := range manifests {
		if hook := argoHookOf(manifest); hook.phases != nil {
			steps = append(steps, Turn{Phase: argoPhases[hook.phases[len(hook.phases)-1]], Wave: argoWaveOf(manifest), Kind: 1})
		} else if hook.why == "" && !options.Has(optionOutOfSyncOnly) {
			steps = append(steps, Turn{Wave: argoWaveOf(manifest)})
		}
	}
	return slices.MaxFunc(steps, Turn.Compare)
}

// pruneTurn comes first in its wave. The waves of pruned objects swap places, so that the last goes first.
func (d *argoDump) pruneTurn(live *object.Object) Turn {
	wave := argoWaveOf(live)
	if i, found := slices.BinarySearch(d.pruneWaves, wave); found {
		wave = d.pruneWaves[len(d.pruneWaves)-1-i]
	}
	return Turn{Wave: wave, Kind: math.MinInt}
}
