package deployer

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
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
	keeps:    func(obj *object.Object) string { return whyArgoKeeps(obj, nil) },
}

// argoPlan is the part of a Plan that only Argo CD has.
type argoPlan struct {
	// application is never nil. One that is not known has no options.
	application *argoApplication
	marks       argoMarks
	hook        argoHook
	// diffMode, unless 0, is the merge by which Argo CD decides whether to send the object at all.
	diffMode Mode
	// migrated is the manager whose client-side fields a server-side apply takes over, or "".
	migrated string
	// mayLackKind says that the object's CRD may come from elsewhere during the sync.
	mayLackKind bool
	// isUnsent narrows a replace, which is not made, to the fields that Argo CD holds.
	isUnsent bool
	// older is the plan of the releases before 3.3, where it is another.
	older *Plan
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
	onLive := syncOptionsOf(e.Live)
	// Releases before 3.3 read Replace and Force from the manifest alone.
	newest := e.planSync(p, onLive)
	if onLive.Has(optionReplace) || onLive.Has(optionForce) {
		if older := e.planSync(p, nil); older.Mode != newest.Mode || older.Recreates != newest.Recreates ||
			older.RecreatesIfRefused != newest.RecreatesIfRefused || len(older.Refusals) != len(newest.Refusals) {
			newest.argo.older = &older
		}
	}
	return newest
}

// planSync completes p, given the options of the live object that count.
func (e *Evidence) planSync(p Plan, onLive ArgoOptions) Plan {
	settings, own := cmp.Or(e.Settings.argoCD, &noArgoSettings), syncOptionsOf(e.Desired)
	app, _ := settings.applicationOf(e)
	p.argo = &argoPlan{application: app, hook: argoHookOf(e.Desired)}
	p.Owner.Name, p.Forces = app.instanceOn(e.Live), true
	if app.malformed != nil {
		p.Notes = append(slices.Clip(p.Notes), Note{Problem: BadRecord, Message: app.malformed.Error() + "; its settings are not used"})
	}
	e.chooseSyncMode(&p, own, onLive)
	e.planForce(&p, own.Has(optionForce) || onLive.Has(optionForce))
	if p.argo.hook.why == "" {
		e.planRBAC(&p)
	}
	if !app.isManagedNamespace(e.Desired) {
		settings.tracking.planMarks(e, &p)
	}
	switch {
	case p.argo.hook.why != "":
		e.planArgoHook(&p, !e.Renders || settings.isGiven)
	case e.Desired.HasGeneratedName() && p.Mode == Put:
		p.doubt("Argo CD cannot find an object with no name again, so a sync that has a later wave or hook waits for it for ever")
	case e.Desired.HasGeneratedName():
		p.refuseAt(paths.Of("metadata", "generateName"), apiserver.Invalid,
			"Argo CD cannot apply an object with no name: give it one, make it a hook, or set the sync option "+optionReplace)
	}
	if e.Desired.Group == rbacGroup && p.Mode == Put && (e.Live.Root == nil || (p.HookEvents != nil && p.AlwaysCreates)) {
		p.doubt("Argo CD up to 3.2 creates a role or a binding twice under " + optionReplace + ", and the sync fails")
	}
	if settings.lacksNamespace(e.Desired) {
		p.refuseAt(paths.Of("metadata", "namespace"), apiserver.Invalid, "neither the manifest nor the Application's destination names a namespace")
	}
	p.argo.mayLackKind = own.Has(optionSkipDryRun) || app.options.Has(optionSkipDryRun)
	p.AlwaysCreates, p.LosesData = p.AlwaysCreates || p.Recreates, p.Recreates && holdsData(e.Live) && p.argo.diffMode == 0
	return p
}

// chooseSyncMode goes by the sync options. If the Application is not at hand, the last sync shows its options.
func (e *Evidence) chooseSyncMode(p *Plan, own, onLive ArgoOptions) {
	app := p.argo.application
	shared, isKnown := app.mode(), app.isRead
	if !isKnown {
		shared, isKnown = e.modeOfLastSync(p)
	}
	merge := ClientSide
	if !own.Has(optionClientSide) && (shared == ServerSide || app.options.Has(optionServerSide) || own.Has(optionServerSide)) {
		merge = ServerSide
	}
	mode := merge
	if shared == Put || own.Has(optionReplace) || onLive.Has(optionReplace) {
		mode = Put
	}
	p.Mode, p.Manager = cmp.Or(e.Mode, mode), cmp.Or(e.Manager, argoManager)
	p.modeIsOwn, p.isKnownClientSide = !isKnown || mode != shared, isKnown || own.Has(optionClientSide)
	if p.Mode == Put {
		p.Manager = cmp.Or(e.Manager, argoController)
	}
	if !app.options.Has(optionNoMigration) {
		p.argo.migrated = cmp.Or(app.migratedManager, ClientSideManager)
	}
	if app.options.Has(optionOutOfSyncOnly) && p.argo.hook.why == "" && !app.isManagedNamespace(e.Desired) {
		p.argo.diffMode = merge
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
	case p.Mode == ServerSide || (e.Live.Group == rbacGroup && e.hasApplied(argoManager) && !hasLastApplied(e.Live)):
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

const rbacGroup = "rbac.authorization.k8s.io"

// reconcilesRBAC reports whether a sync runs kubectl auth reconcile on an object before it sends it.
func reconcilesRBAC(manifest, live *object.Object) bool {
	return manifest.APIVersion == rbacGroup+"/v1" && live.Root != nil && annotation(live, "rbac.authorization.kubernetes.io/autoupdate") != "false"
}

// planRBAC finds the binding that auth reconcile deletes and creates, because its role changes.
// From 3.3, only a client-side sync runs that.
func (e *Evidence) planRBAC(p *Plan) {
	changes := func(field string) bool {
		return tree.GetString(e.Desired.Root, "roleRef", field) != tree.GetString(e.Live.Root, "roleRef", field)
	}
	// auth reconcile fills in no default, so it also recreates a binding that leaves out apiGroup. That loses nothing.
	changesRole := changes("kind") || changes("name")
	if !reconcilesRBAC(e.Desired, e.Live) || (!changesRole && (e.Renders || !changes("apiGroup"))) {
		return
	}
	const held = "deletes the binding to give it the manifest's roleRef, and fails to create it while a finalizer holds the old one"
	switch isHeld := len(tree.GetList(e.Live.Metadata, "finalizers")) > 0; {
	case isHeld && (p.Mode == ClientSide || (changesRole && !p.Recreates)):
		p.refuseAt(paths.Of("roleRef"), apiserver.Conflict, "Argo CD "+held)
	case isHeld:
		p.doubt("Argo CD up to 3.2 " + held)
	case changesRole && p.Mode != ClientSide && !p.Recreates:
		p.doubt("Argo CD up to 3.2 deletes and creates a binding whose roleRef changes; from 3.3 it does so only client-side, and this sync fails")
	}
	p.Recreates = p.Recreates || changesRole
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
	return entry.Manager == a.migrated && !entry.IsApply && entry.Subresource == ""
}

// planArgoPrune plans for a live object that has no manifest.
func planArgoPrune(e Evidence, p Plan) Plan {
	settings := cmp.Or(e.Settings.argoCD, &noArgoSettings)
	app, _ := settings.applicationOf(&e)
	own := syncOptionsOf(e.Live)
	if p.Skip = whyArgoKeeps(e.Live, app.options); cmp.Or(own.Value("Prune"), app.options.Value("Prune")) == "confirm" {
		p.Notes = append(slices.Clip(p.Notes), Note{Problem: Skipped, Message: "the whole sync waits until someone confirms this deletion (Prune=confirm)"})
	}
	if !own.Has(optionPruneLast) && !app.options.Has(optionPruneLast) {
		p.pruned = settings.pruneTurn(e.Live)
	}
	return p
}

// whyArgoKeeps returns why a sync does not prune an object, or "". Helm's resource-policy
// holds only when the whole Application is deleted.
func whyArgoKeeps(live *object.Object, ofApplication ArgoOptions) string {
	switch own := syncOptionsOf(live).Value("Prune"); {
	case own == "false":
		return "it has no manifest, but Argo CD keeps it (Prune=false)"
	case own == "" && ofApplication.Value("Prune") == "false":
		return "it has no manifest, but Argo CD 3.4 and later keep it (the Application's Prune=false)"
	}
	return argoHookOf(live).why
}

func (p *Plan) doubt(message string) {
	p.Unchecked = append(p.Unchecked, apiserver.Unchecked{Message: message})
}
