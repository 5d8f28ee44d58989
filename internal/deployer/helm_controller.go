package deployer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Flux's helm-controller is Helm with two more labels. It forces conflicts, and its
// HelmRelease takes the place of Helm's flags.
const (
	helmController     = "helm-controller"
	helmReleaseGroup   = "helm.toolkit.fluxcd.io"
	helmReleaseLabel   = helmReleaseGroup + "/name"
	helmNamespaceLabel = helmReleaseGroup + "/namespace"
)

// helmControllerSettings is what a HelmRelease says of its next install or upgrade.
type helmControllerSettings struct {
	// origin names the HelmRelease. helmRelease is nil if the dump lacks it.
	origin      Owner
	helmRelease *object.Object
	flags       HelmFlags
	// mode is 0 unless the HelmRelease chooses one.
	mode Mode
	// crds is the policy for the crds folder. The default is Create.
	crds           string
	commonMetadata tree.Map
	// err names a setting that is malformed. The default stands in for it.
	err error
}

// findHelmController returns nil unless a HelmRelease, the labels of its objects or the
// caller show that helm-controller deploys the release.
func findHelmController(u *helmUpgrade) *helmControllerSettings {
	var settings *helmControllerSettings
	for _, live := range u.cluster.Live {
		if live.Group == helmReleaseGroup && live.Kind == "HelmRelease" && manages(live, u.Owner) {
			return readHelmRelease(live, u.installs)
		}
		if settings == nil && label(live, helmReleaseLabel) != "" && belongsTo(live, u.Owner) {
			settings = &helmControllerSettings{origin: originOf(live), flags: HelmFlags{TakeOwnership: true}}
		}
	}
	if settings == nil && u.cluster.Manager == helmController {
		return &helmControllerSettings{flags: HelmFlags{TakeOwnership: true}}
	}
	return settings
}

func originOf(live *object.Object) Owner {
	return Owner{Namespace: label(live, helmNamespaceLabel), Name: label(live, helmReleaseLabel)}
}

// manages reports whether a HelmRelease deploys a release of this cluster.
func manages(helmRelease *object.Object, release Owner) bool {
	spec := helmRelease.Root["spec"]
	name, target := tree.GetString(spec, "releaseName"), tree.GetString(spec, "targetNamespace")
	if name == "" {
		name = strings.TrimPrefix(target+"-"+helmRelease.Name, "-")
	}
	if len(name) > 53 { // Helm's limit
		name = fmt.Sprintf("%s-%.6x", name[:40], sha256.Sum256([]byte(name)))
	}
	return name == release.Name && tree.Get(spec, "kubeConfig") == nil &&
		(release.Namespace == "" || release.Namespace == cmp.Or(target, helmRelease.Namespace))
}

func readHelmRelease(helmRelease *object.Object, installs bool) *helmControllerSettings {
	s := &helmControllerSettings{origin: Owner{helmRelease.Namespace, helmRelease.Name}, helmRelease: helmRelease}
	checked, err := canon.Check(helmRelease.Root["spec"], catalog.Unknown)
	if err != nil {
		s.err = fmt.Errorf("the HelmRelease's settings cannot be used: %w", err)
	}
	spec, action := checked.Map(), "upgrade"
	if installs {
		action = "install"
	}
	setting[tree.Map](s, spec, action)
	isOn := func(key string) bool { return setting[bool](s, spec, action, key) }
	choice := func(key string, choices ...string) string {
		value := setting[string](s, spec, action, key)
		if value != "" && !slices.Contains(choices, value) {
			s.malformed([]string{action, key}, "one of "+strings.Join(choices, ", "))
		}
		return value
	}
	s.flags = HelmFlags{TakeOwnership: !isOn("disableTakeOwnership"), ForceReplace: isOn("force"), NoHooks: isOn("disableHooks"), CreateNamespace: isOn("createNamespace")}
	s.crds = choice("crds", "Skip", "Create", "CreateReplace")
	if !installs {
		s.mode = map[string]Mode{"enabled": ServerSide, "disabled": ClientSide}[choice("serverSideApply", "auto", "enabled", "disabled")]
	} else if tree.Get(spec, action, "serverSideApply") != nil { // the default varies with Flux's version
		s.mode = map[bool]Mode{true: ServerSide, false: ClientSide}[isOn("serverSideApply")]
	}
	s.commonMetadata = setting[tree.Map](s, spec, "commonMetadata")
	for _, field := range []string{"labels", "annotations"} {
		for _, key := range tree.SortedKeys(setting[tree.Map](s, spec, "commonMetadata", field)) {
			setting[string](s, spec, "commonMetadata", field, key)
		}
	}
	return s
}

// setting returns a field of a HelmRelease's spec, and notes if it is of another type.
func setting[T any](s *helmControllerSettings, spec tree.Map, keys ...string) T {
	value := tree.Get(spec, keys...)
	typed, ok := value.(T)
	if !ok && value != nil {
		s.malformed(keys, tree.Describe(typed))
	}
	return typed
}

func (s *helmControllerSettings) malformed(keys []string, expected string) {
	if s.err == nil {
		s.err = fmt.Errorf("the HelmRelease's .spec.%s is not used: expected %s", strings.Join(keys, "."), expected)
	}
}
