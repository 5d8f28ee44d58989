package deployer

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const (
	argoManager = "argocd-controller"
	// argoController is the program's own name. It stands in managedFields for a replace,
	// for auth reconcile, for an Application's status, and for applies by old releases.
	argoController = "argocd-application-controller"
)

// ArgoCD is a sync by Argo CD, which runs kubectl's code.
var ArgoCD = &Tool{
	Name:     "argocd",
	managers: []string{argoManager, argoController},
	isMarked: isMarkedByArgoCD,
	plan:     planArgoCD,
	prune:    planArgoPrune,
	schedule: scheduleArgoCD,
	deploy:   syncArgoCD,
	prepare:  prepareForArgoCD,
	send:     sendArgoCD,
	adopts:   argoAdopts,
	keeps:    func(obj *object.Object) string { return whyArgoKeeps(obj, "") },
}

// argoPlan is the part of a Plan that only Argo CD has.
type argoPlan struct {
	// application is never nil. One that is not known has no options.
	application *argoApplication
	marks       argoMarks
	hook        argoHook
	release     argoRelease
	// diffMode is the merge of Argo CD's own diff, or 0 for an object that it does not compare.
	diffMode Mode
	// schema is the release whose types the structured diff knows, if that is known.
	schema release.Release
	// isSurelyCompared says that this sync runs that diff on the object, with no setting that is not at hand.
	isSurelyCompared bool
	// migrated is the manager whose client-side fields a server-side apply takes over, or "".
	migrated string
	// reconciles says that auth reconcile first updates the live object.
	reconciles bool
	// mayLackKind says that the object's CRD may come from elsewhere during the sync.
	mayLackKind bool
	// isUnsent narrows a replace, which is not made, to the fields that Argo CD holds.
	isUnsent bool
	// others holds the plans of other releases, if the release is not known and matters.
	others []Plan
}

// inform says that Argo CD deploys the object, if its settings or the manifest show that.
func (s *ArgoSettings) inform(e *Evidence) {
	if s == nil || e.Tool != nil {
		return
	}
	if _, deploys := s.applicationOf(e); deploys || (s.isGiven && s.suggestsArgoCD(e)) {
		e.Tool = ArgoCD
	}
}

// suggestsArgoCD takes weaker signs than detection does, for a caller who has given argocd-cm.
func (s *ArgoSettings) suggestsArgoCD(e *Evidence) bool {
	key := s.tracking.labelKeyOn(e.Live)
	hasLabel := s.tracking.method != trackByAnnotation && label(e.Live, key) != "" && (s.tracking.method != "" || label(e.Desired, key) == "")
	return e.Desired.Root == nil || argoHookOf(e.Desired).why != "" || len(syncOptionsOf(e.Desired)) > 0 ||
		(hasLabel && !Helm.isMarked(e.Live) && !Flux.isMarked(e.Live))
}

func planArgoCD(e Evidence, p Plan) Plan {
	settings := cmp.Or(e.Settings.argoCD, &noArgoSettings)
	plan := e.planSync(p, settings, cmp.Or(settings.release, assumedRelease))
	if !settings.release.isKnown() && e.dependsOnRelease(&plan) {
		for _, release := range otherReleases {
			plan.argo.others = append(plan.argo.others, e.planSync(p, settings, release))
		}
	}
	return plan
}

// dependsOnRelease reports whether a sync may fail in some releases only.
func (e *Evidence) dependsOnRelease(p *Plan) bool {
	own, onLive := syncOptionsOf(e.Desired), syncOptionsOf(e.Live)
	return (onLive.Has(optionReplace) && !own.Has(optionReplace)) || (onLive.Has(optionForce) && !own.Has(optionForce)) ||
		p.argo.migrated != "" || (e.Desired.Group == strategy.RBACGroup && (p.Recreates || p.AlwaysCreates || len(p.Refusals) > 0))
}

// planSync completes p as one release would.
func (e *Evidence) planSync(p Plan, settings *ArgoSettings, release argoRelease) Plan {
	own, onLive := syncOptionsOf(e.Desired), syncOptionsOf(e.Live)
	asks := func(option string) bool { return own.Has(option) || (release.readsLiveOptions() && onLive.Has(option)) }
	app, _ := settings.applicationOf(e)
	p.argo = &argoPlan{application: app, hook: argoHookOf(e.Desired), release: release}
	if settings.release.isKnown() && !app.diffsOnServer {
		p.argo.schema = release.schema()
	}
	p.Owner.Name, p.Forces = app.instanceOn(e.Live), true
	if app.malformed != nil {
		p.Notes = append(slices.Clip(p.Notes), Note{Problem: BadRecord, Message: app.malformed.Error() + "; nor are its other settings"})
	}
	e.chooseSyncMode(&p, own, asks(optionReplace))
	isSent := p.argo.hook.why == "" || p.argo.hook.phases != nil
	e.planForce(&p, isSent && asks(optionForce) && release.readsForce())
	if !app.isManagedNamespace(e.Desired) {
		settings.tracking.planMarks(e, &p)
	}
	step, last := Turn{Wave: argoWaveOf(e.Desired)}, Start
	if app == settings.application && settings.lastStep != nil {
		last = *settings.lastStep
	}
	switch nameless := paths.Of("metadata", "generateName"); {
	case p.argo.hook.why != "":
		e.planArgoHook(&p, settings)
	case !e.Desired.HasGeneratedName():
		p.argo.isSurelyCompared = app.isRead && !app.hasUnreadIgnores && !app.diffsOnServer && !e.Renders &&
			(e.Live.Root != nil || step.Compare(last) < 0)
	case p.Mode != Put:
		p.refuseAt(nameless, apiserver.Invalid, "Argo CD cannot apply an object with no name: give it one, make it a hook, or set the sync option "+optionReplace)
	case step.Compare(Turn{Phase: last.Phase, Wave: last.Wave}) < 0:
		p.refuseAt(nameless, apiserver.Invalid, "Argo CD cannot find an object with no name again, so the sync never gets to its later waves and hooks: give it a name, or make it a hook")
	default:
		p.doubt("Argo CD cannot find an object with no name again, so a sync that has a later wave or hook waits for it for ever")
	}
	if e.Desired.APIVersion == strategy.RBACGroup+"/v1" && release.reconciles(p.Mode) && isSent {
		e.planReconcile(&p)
	}
	if settings.lacksNamespace(e.Desired) {
		p.refuseAt(paths.Of("metadata", "namespace"), apiserver.Invalid, "neither the manifest nor the Application's destination names a namespace")
	}
	p.argo.mayLackKind = own.Has(optionSkipDryRun) || (app.options.Has(optionSkipDryRun) && release.readsSharedSkipDryRun())
	p.AlwaysCreates, p.LosesData = p.AlwaysCreates || p.Recreates, p.Recreates && holdsData(e.Live) && !p.argo.sendsOnlyChanges()
	return p
}

// chooseSyncMode goes by the sync options. If the Application is not at hand, the last sync shows its options.
func (e *Evidence) chooseSyncMode(p *Plan, own ArgoOptions, replaces bool) {
	app, release := p.argo.application, p.argo.release
	shared, isKnown := app.mode(), app.isRead
	if !isKnown {
		shared, isKnown = e.modeOfLastSync(p)
	}
	// The diff knows of no opting out.
	diffMode, optsOut := ClientSide, own.Has(optionClientSide) && release.readsOptOutAndConfirm()
	if shared == ServerSide || app.options.Has(optionServerSide) || own.Has(optionServerSide) {
		diffMode = ServerSide
	}
	mode, manager := diffMode, argoManager
	if shared == Put || replaces {
		mode = Put
	} else if optsOut {
		mode = ClientSide
	}
	if p.Mode = cmp.Or(e.Mode, mode); p.Mode == Put {
		manager = argoController
	}
	p.Manager, p.modeIsOwn, p.isKnownClientSide = cmp.Or(e.Manager, manager), !isKnown || mode != shared, isKnown || optsOut
	migrated := cmp.Or(app.migratedManager, ClientSideManager)
	if (p.Mode == ServerSide || (diffMode == ServerSide && !optsOut)) && release.migrates() && !app.options.Has(optionNoMigration) &&
		slices.ContainsFunc(e.Managers, func(entry ownership.Entry) bool { return entry.Manager == migrated }) {
		p.argo.migrated = migrated
	}
	if p.argo.hook.why == "" && !app.isManagedNamespace(e.Desired) {
		p.argo.diffMode = diffMode
	}
}

// modeOfLastSync returns the mode that the Application's options seem to ask for, and
// whether anything tells. p has what detection found.
func (e *Evidence) modeOfLastSync(p *Plan) (_ Mode, isKnown bool) {
	onLive := syncOptionsOf(e.Live)
	isSynced := slices.ContainsFunc(e.Managers, func(entry ownership.Entry) bool { return isArgoEntry(&entry) })
	switch {
	case !isSynced || onLive.Has(optionReplace) || onLive.Has(optionServerSide) || onLive.Has(optionClientSide):
		if e.Usual != nil && e.Usual.argo != nil && e.Usual.Mode != 0 {
			return e.Usual.Mode, true
		}
		if e.hasApplied(e.Manager) {
			return ServerSide, true
		}
		return ClientSide, false
	// auth reconcile may write after an apply that changed nothing.
	case p.Mode == ServerSide || (e.Live.Group == strategy.RBACGroup && e.hasApplied(argoManager) && !hasLastApplied(e.Live)):
		return ServerSide, true
	case p.Manager == argoController && !hasLastApplied(e.Live) && !slices.ContainsFunc(e.Managers, func(entry ownership.Entry) bool { return entry.WroteLastApplied() }):
		return Put, true
	}
	return ClientSide, hasLastApplied(e.Live)
}

func isArgoEntry(entry *ownership.Entry) bool {
	return entry.Subresource == "" && (entry.Manager == argoManager || entry.Manager == argoController)
}

// planForce follows kubectl's --force.
func (e *Evidence) planForce(p *Plan, forces bool) {
	switch {
	case !forces:
	case p.Mode == ServerSide:
		p.refuseAt(paths.Of("metadata", "annotations", argoSyncOptionsAnnotation), apiserver.Invalid,
			optionForce+" cannot be used with server-side apply: remove it, or add "+optionReplace+" or "+optionClientSide)
	case p.Mode != Put:
		p.RecreatesIfRefused = true
	case e.Desired.Kind != "Namespace" && e.Desired.Kind != catalog.CRDKind: // which would take their contents along
		p.Recreates = e.Live.Root != nil
	}
}

// planReconcile follows kubectl auth reconcile, which creates a role or a binding that is absent,
// and deletes and creates a binding whose role changes.
func (e *Evidence) planReconcile(p *Plan) {
	isHook := p.HookEvents != nil
	if e.Live.Root == nil || (isHook && p.AlwaysCreates) {
		if p.Mode == Put {
			p.refuse(apiserver.Conflict, "under "+optionReplace+", Argo CD before 3.3.13 creates a new role or binding twice, and fails the second time")
		}
		return
	}
	p.argo.reconciles = annotation(e.Live, "rbac.authorization.kubernetes.io/autoupdate") != "false"
	changes := func(field string) bool {
		return tree.GetString(e.Desired.Root, "roleRef", field) != tree.GetString(e.Live.Root, "roleRef", field)
	}
	// It fills in no default, so it also recreates a binding that leaves out apiGroup. That loses nothing.
	changesRole := changes("kind") || changes("name")
	if !p.argo.reconciles || (!changesRole && (e.Renders || !changes("apiGroup"))) {
		return
	}
	if len(tree.GetList(e.Live.Metadata, "finalizers")) > 0 {
		p.refuseAt(paths.Of("roleRef"), apiserver.Conflict,
			"Argo CD deletes the binding to give it the manifest's roleRef, and fails to create it while a finalizer holds the old one")
	}
	p.Recreates, p.AlwaysCreates = p.Recreates || (changesRole && !isHook), changesRole
}

// controlPlane holds the managers that put their fields back after a replace.
var controlPlane = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "k3s"}

func argoAdopts(p *Plan, entry *ownership.Entry) bool {
	switch p.Mode {
	case Put, Update: // a replace wipes out what anyone set
		if p.argo.isUnsent {
			return isArgoEntry(entry)
		}
		return entry.Subresource == "scale" || (entry.Subresource == "" && !slices.Contains(controlPlane, entry.Manager))
	case ServerSide:
		return adoptsClientSide(p, entry) || p.argo.migrates(entry)
	}
	return isArgoEntry(entry)
}

func (a *argoPlan) migrates(entry *ownership.Entry) bool {
	return a.migrated != "" && entry.Manager == a.migrated && !entry.IsApply && entry.Subresource == ""
}

// appliesFirst reports whether the sync migrates by a client-side apply.
func (a *argoPlan) appliesFirst() bool { return a.migrated != "" && a.release.migratesByApplying() }

// planArgoPrune plans for a live object that has no manifest.
func planArgoPrune(e Evidence, p Plan) Plan {
	settings := cmp.Or(e.Settings.argoCD, &noArgoSettings)
	app, _ := settings.applicationOf(&e)
	own, shared := syncOptionsOf(e.Live), settings.sharedPrune(app)
	if p.Skip = whyArgoKeeps(e.Live, shared); cmp.Or(own.Value("Prune"), shared) == "confirm" && settings.release.readsOptOutAndConfirm() {
		p.Notes = append(slices.Clip(p.Notes), Note{Problem: Skipped, Message: "the whole sync waits until someone confirms this deletion (Prune=confirm)"})
	}
	if !own.Has(optionPruneLast) && !app.options.Has(optionPruneLast) {
		p.pruned = settings.pruneTurn(e.Live)
	}
	return p
}

// sharedPrune returns the Application's option Prune, if the release reads it.
func (s *ArgoSettings) sharedPrune(app *argoApplication) string {
	if !s.release.readsApplicationsPrune() {
		return ""
	}
	return app.options.Value("Prune")
}

// whyArgoKeeps returns why a sync does not prune an object, or "". Helm's resource-policy
// holds only when the whole Application is deleted.
func whyArgoKeeps(live *object.Object, sharedPrune string) string {
	switch own := syncOptionsOf(live).Value("Prune"); {
	case own == "false":
		return "it has no manifest, but Argo CD keeps it (Prune=false)"
	case own == "" && sharedPrune == "false":
		return "it has no manifest, but Argo CD 3.4 and later keep it (the Application's Prune=false)"
	}
	return argoHookOf(live).why
}

func (p *Plan) doubt(message string) {
	p.Unchecked = append(p.Unchecked, apiserver.Unchecked{Message: message})
}
