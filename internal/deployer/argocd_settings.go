package deployer

import (
	"cmp"
	"fmt"

	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// ArgoSettings is what argocd-cm and Applications say of a sync.
type ArgoSettings struct {
	tracking argoTracking
	release  argoRelease
	// application is the one that the caller gave, or the only one in the dump that has any of the manifests.
	application *argoApplication
	// isGiven says that the caller gave the settings, and so says that Argo CD deploys.
	isGiven bool
	argoDump
}

var noArgoSettings ArgoSettings

// ArgoInput is the objects that ArgoSettings are read from. Each may be nil.
type ArgoInput struct {
	ConfigMap, Application *object.Object
	// Others may have the application controller.
	Others []*object.Object
	// Ignores is the ignoreDifferences and the known types of both or, with no
	// Application and FromDump, of all the Applications that have any of the manifests.
	Ignores []rules.Spec
	// FromDump says that the objects were found, and not given.
	FromDump bool
}

// ReadArgoCD reads the settings that bear on a sync. An error names the object and the field.
func ReadArgoCD(in ArgoInput) (*ArgoSettings, error) {
	s := &ArgoSettings{isGiven: !in.FromDump, application: &argoApplication{}}
	if err := s.readInstallation(in.ConfigMap, in.Others); err != nil {
		return nil, err
	}
	if in.Application != nil {
		s.application = readArgoApplication(in.Application, s.tracking.home)
	}
	ignores, err := rules.Compile(in.Ignores)
	if s.application.hasUnreadIgnores = false; len(in.Ignores) > 0 {
		s.application.ignores = &ignores
	}
	return s, cmp.Or(s.application.malformed, err)
}

// readInstallation reads argocd-cm, which may be nil, and the release, unless they have been read.
func (s *ArgoSettings) readInstallation(configMap *object.Object, others []*object.Object) (err error) {
	if configMap != nil && !s.tracking.isRead {
		err = s.tracking.read(configMap)
	}
	s.release = cmp.Or(s.release, releaseOf(configMap, others))
	if s.tracking.isRead && s.tracking.method == "" && s.release.isKnown() {
		if s.tracking.method = trackByLabel; s.release.tracksByAnnotation() {
			s.tracking.method = trackByAnnotation
		}
	}
	return err
}

// Namespace returns the Application's destination namespace, or "".
func (s *ArgoSettings) Namespace() string { return s.application.namespace }

// HasApplication reports whether the settings name an Application.
func (s *ArgoSettings) HasApplication() bool {
	return s.application != nil && len(s.application.instances) > 0
}

// argoApplication is an Application. The zero value is one that is not known.
type argoApplication struct {
	isRead bool
	// instances holds the names by which it may track its objects.
	instances []string
	// namespace is the destination's. hasDestination says that "" is no lack of knowledge.
	namespace      string
	hasDestination bool
	options        ArgoOptions
	// migratedManager takes the place of kubectl's in a move to server-side apply.
	migratedManager string
	// revisionLength is the least that the revision adds to the name of a hook.
	revisionLength int
	// namespaceManifest is what CreateNamespace applies, or nil.
	namespaceManifest tree.Map
	managesNamespace  bool
	// ignores is nil if nothing is ignored. Only package argocd reads ignoreDifferences, since that needs jq.
	ignores          *rules.Set
	hasUnreadIgnores bool
	// diffsOnServer says that a dry run takes the place of Argo CD's own diff.
	diffsOnServer bool
	malformed     error
}

var unknownApplication argoApplication

// readArgoApplication is given Argo CD's own namespace, if that is known.
func readArgoApplication(obj *object.Object, home string) *argoApplication {
	var err error
	spec := fieldOf(obj, "spec", &err)
	destination, policy := spec.at("destination"), spec.at("syncPolicy")
	app := &argoApplication{
		isRead: true, instances: instanceNames(obj, home), hasUnreadIgnores: spec.at("ignoreDifferences").items() != nil,
		namespace: destination.text("namespace"), hasDestination: destination.text("server")+destination.text("name") != "",
		migratedManager: annotation(obj, "argocd.argoproj.io/client-side-apply-migration-manager"),
		diffsOnServer:   ParseArgoOptions(annotation(obj, ArgoCompareOptionsAnnotation)).Has("ServerSideDiff=true"),
	}
	for _, option := range policy.at("syncOptions").items() {
		app.options = append(app.options, valueOf[string](option))
	}
	switch {
	case spec.at("sources").items() != nil: // several sources have no one revision
	case spec.at("source").text("chart") != "":
		app.revisionLength = len("1.0.0")
	default:
		app.revisionLength = shortCommitLength
	}
	managed := policy.at("managedNamespaceMetadata")
	namespace := tree.Map{"apiVersion": "v1", "kind": "Namespace", "metadata": tree.Map{"name": app.namespace}}
	if managed.value != nil {
		namespace = tree.With(withCommon(namespace, managed.metadata()), optionServerSide, "metadata", "annotations", argoSyncOptionsAnnotation)
	}
	if app.options.Has(optionCreateNamespace) && app.namespace != "" {
		app.namespaceManifest, app.managesNamespace = namespace, managed.value != nil
	}
	if err != nil {
		return &argoApplication{instances: app.instances, malformed: fmt.Errorf("%s: %w", obj.ID, err)}
	}
	return app
}

// instanceNames puts an Application's namespace before its name, unless that is Argo CD's own.
func instanceNames(application *object.Object, home string) []string {
	name, namespace := application.Name, application.Namespace
	switch home = cmp.Or(tree.GetString(application.Root, "status", "controllerNamespace"), home); {
	case name == "":
		return nil
	case namespace == "" || namespace == home:
		return []string{name}
	case home != "":
		return []string{namespace + "_" + name}
	}
	return []string{name, namespace + "_" + name}
}

// mode returns how the Application sends an object that has no options of its own.
func (a *argoApplication) mode() Mode {
	switch {
	case a.options.Has(optionReplace):
		return Put
	case a.options.Has(optionServerSide):
		return ServerSide
	}
	return ClientSide
}

// isManagedNamespace reports whether a manifest is the one that CreateNamespace adds.
func (a *argoApplication) isManagedNamespace(manifest *object.Object) bool {
	return a.namespaceManifest != nil && tree.SameMap(manifest.Root, a.namespaceManifest)
}

// applicationOf returns an object's Application, which is never nil, and whether it is sure to deploy the object.
func (s *ArgoSettings) applicationOf(e *Evidence) (_ *argoApplication, deploys bool) {
	if s.isGiven && s.application.isRead {
		return s.application, s.HasApplication() || s.application.mode() != ClientSide
	}
	if claimant := s.claimantOf(cmp.Or(e.Live.ID, e.Desired.ID), e.Live); claimant != nil {
		return claimant, true
	}
	if s.application == nil || trackedInstance(e.Live) != "" {
		return &unknownApplication, false
	}
	// The manifests may be of more than the Application. What it has not seen keeps its deployer.
	return s.application, s.HasApplication() && (e.Live.Root == nil || s.application.isManagedNamespace(e.Desired))
}
